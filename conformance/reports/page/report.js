const form = document.getElementById("filters");
const failures = [...document.querySelectorAll(".failure")];

function applyFilters() {
  const { words, ...exact } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const failure of failures) {
    failure.hidden =
      Object.entries(exact).some(([name, value]) => value && failure.dataset[name] !== value) ||
      !wanted.every((word) => failure.dataset.words.includes(word));
  }
  const shown = failures.filter((failure) => !failure.hidden).length;
  document.getElementById("count").textContent = `${shown} of ${failures.length}`;
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
// The reset event comes before the fields are cleared.
form.addEventListener("reset", () => setTimeout(applyFilters));

document.getElementById("matrix").addEventListener("click", (event) => {
  const cell = event.target.closest("button");
  if (!cell) return;
  form.reset();
  for (const [name, value] of Object.entries(cell.dataset)) form.elements[name].value = value;
  applyFilters();
  document.getElementById("failures").scrollIntoView();
});

applyFilters();
