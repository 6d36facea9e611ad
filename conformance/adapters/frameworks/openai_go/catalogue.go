package main

// The SDK takes a JSON Schema as a map.
type schema = map[string]any

var (
	text    = schema{"type": "string"}
	integer = schema{"type": "integer"}
)

var catalogue = map[string]struct {
	description string
	parameters  schema
}{
	"get_weather": {"Get the weather in a city.", object(schema{"city": text}, "city")},
	"get_time":    {"Get the time.", object(schema{})},
	"forecast": {"Get a forecast.", object(schema{
		"city":   text,
		"days":   schema{"type": "integer", "default": 3},
		"metric": schema{"type": "boolean", "default": true},
		"note":   schema{"type": []string{"string", "null"}, "default": nil},
	}, "city")},
	"add":          {"Add two integers.", object(schema{"a": integer, "b": integer}, "a", "b")},
	"check_answer": {"Mark a pupil's answer to 2 + 3.", object(schema{"answer": integer}, "answer")},
	"do_nothing":   {"Do nothing.", object(schema{})},
	"explode":      {"Fail.", object(schema{})},
	"echo":         {"Repeat a text.", object(schema{"text": text}, "text")},
	"is_even":      {"Tell whether a number is even.", object(schema{"number": integer}, "number")},
	"get_stock":    {"Count the fruit in stock.", object(schema{})},
	"list_orders":  {"List the orders.", object(schema{"status": schema{"type": "string", "default": "all"}})},
	"set_thermostat": {"Set the thermostat.", object(schema{
		"degrees": schema{"type": "number"},
		"unit":    schema{"type": "string", "enum": []string{"Celsius", "Fahrenheit"}},
	}, "degrees", "unit")},
	"plot": {"Plot points on a line.", object(schema{
		"points": schema{"type": "array", "items": object(schema{"x": integer, "label": text}, "x", "label")},
	}, "points")},
}

var outputTypes = map[string]schema{
	"WeatherReport": object(schema{
		"city": text, "degrees": integer, "warning": schema{"type": []string{"string", "null"}},
	}, "city", "degrees", "warning"),
}

func object(properties schema, required ...string) schema {
	return schema{
		"type":                 "object",
		"properties":           properties,
		"required":             append([]string{}, required...),
		"additionalProperties": false,
	}
}
