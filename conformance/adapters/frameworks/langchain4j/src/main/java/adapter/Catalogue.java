package adapter;

import adapter.Protocol.Invocation;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions and the output type that cases name. Each function records its runs. */
final class Catalogue {
  enum Unit {
    Celsius,
    Fahrenheit
  }

  record Point(int x, String label) {}

  record WeatherReport(
      @JsonProperty(required = true) String city,
      @JsonProperty(required = true) int degrees,
      String warning) {}

  private final List<Invocation> invocations = new ArrayList<>();

  synchronized List<Invocation> takeInvocations() {
    var taken = List.copyOf(invocations);
    invocations.clear();
    return taken;
  }

  private synchronized void ran(String name, Object... namesAndValues) {
    var arguments = new HashMap<String, Object>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    invocations.add(new Invocation(name, arguments));
  }

  @Tool(name = "get_weather", value = "Get the weather in a city.")
  String getWeather(String city) {
    ran("get_weather", "city", city);
    return "Sunny in " + city;
  }

  @Tool(name = "get_time", value = "Get the time.")
  String getTime() {
    ran("get_time");
    return "12:00";
  }

  @Tool("Get a forecast.")
  String forecast(
      String city,
      @P(defaultValue = "3") int days,
      @P(defaultValue = "true") boolean metric,
      @P(required = false) String note) {
    ran("forecast", "city", city, "days", days, "metric", metric, "note", note);
    return "Rain in " + city;
  }

  @Tool("Add two integers.")
  long add(long a, long b) {
    ran("add", "a", a, "b", b);
    return a + b;
  }

  @Tool(name = "check_answer", value = "Mark a pupil's answer to 2 + 3.")
  String checkAnswer(int answer) {
    ran("check_answer", "answer", answer);
    return answer == 5 ? "Correct. [GROUPCHAT_TERMINATE]" : "Wrong.";
  }

  @Tool(name = "do_nothing", value = "Do nothing.")
  void doNothing() {
    ran("do_nothing");
  }

  @Tool("Fail.")
  String explode() {
    ran("explode");
    throw new IllegalStateException("boom");
  }

  @Tool("Repeat a text.")
  String echo(String text) {
    ran("echo", "text", text);
    return text;
  }

  @Tool(name = "is_even", value = "Tell whether a number is even.")
  boolean isEven(long number) {
    ran("is_even", "number", number);
    return number % 2 == 0;
  }

  @Tool(name = "get_stock", value = "Count the fruit in stock.")
  Map<String, Integer> getStock() {
    ran("get_stock");
    return Map.of("apples", 17, "pears", 42);
  }

  @Tool(name = "list_orders", value = "List the orders.")
  String listOrders(@P(defaultValue = "all") String status) {
    ran("list_orders", "status", status);
    return "No orders";
  }

  @Tool(name = "set_thermostat", value = "Set the thermostat.")
  String setThermostat(double degrees, Unit unit) {
    ran("set_thermostat", "degrees", degrees, "unit", unit);
    return "Set";
  }

  @Tool("Plot points on a line.")
  String plot(List<Point> points) {
    ran("plot", "points", points);
    return "Plotted";
  }
}
