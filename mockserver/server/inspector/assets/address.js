// What is on view, as it stands in the address.

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const mount = given.get("mount") ?? "";
  const request = given.get("request");
  const key = request && (request.includes("/") ? request : `${mount || "default"}/${request}`);
  return {
    mount, // empty for all
    filter: given.get("filter") ?? "",
    problems: given.has("problems"),
    view: Math.max(0, VIEWS.findIndex(({ name }) => name.toLowerCase() === given.get("view"))),
    // The address names the request on view even while the page follows. Only a reload goes on following.
    pinned: key && history.state?.following !== location.hash ? { key, run: given.get("run") } : null,
  };
}

function writeAddress({ mount, filter, problems, view, pinned }, shown) {
  const parts = {
    mount,
    request: shown?.key,
    run: shown?.run,
    filter,
    problems: problems && "1",
    view: view && VIEWS[view].name.toLowerCase(),
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  const hash = `#${query}`.replaceAll("%2F", "/");
  const following = pinned ? null : hash;
  if (hash === (location.hash || "#") && following === (history.state?.following ?? null)) return;
  try {
    history.replaceState({ following }, "", hash);
  } catch {
    // Browsers limit how often. The next poll writes it.
  }
}
