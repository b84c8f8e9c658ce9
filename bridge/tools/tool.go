package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tool is an MCP tool with its handler.
type tool struct {
	*mcp.Tool
	handle mcp.ToolHandler
}

// newTool makes a tool whose schema is that of In: a field without omitempty is
// required, and its jsonschema tag describes it. A bad argument, or an error
// from run, reaches the model as a sentence and not as a protocol error.
func newTool[In any](name, description string, run func(context.Context, In) (string, error)) tool {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(fmt.Sprintf("the arguments of %s have no schema: %v", name, err))
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{} // Some model APIs insist on it.
	}
	for _, property := range schema.Properties {
		// Some refuse a list of types, which pointers and slices are given.
		if len(property.Types) == 2 && property.Types[0] == "null" {
			property.Type, property.Types = property.Types[1], nil
		}
	}
	handle := func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		defer func() {
			if fault := recover(); fault != nil {
				slog.Error("a tool failed", "tool", name, "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
				result = &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "The call failed because of a bug in Quay. Tell the user."}}, IsError: true}
			}
		}()
		var in In
		text, err := "", decodeArguments(request.Params.Arguments, schema, &in)
		if err == nil {
			text, err = run(ctx, in)
		}
		if err != nil {
			text = err.Error()
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
	}
	return tool{&mcp.Tool{Name: name, Description: description, InputSchema: schema}, handle}
}

// readOnly marks a tool that changes nothing.
func (t tool) readOnly() tool {
	t.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	return t
}

func decodeArguments(raw json.RawMessage, schema *jsonschema.Schema, into any) error {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return errors.New("The arguments must be a JSON object.")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] != nil {
			continue
		}
		if len(schema.Properties) == 0 {
			return errors.New("This tool takes no arguments.")
		}
		return fmt.Errorf("There is no argument %.60q. This tool takes: %s.", name, strings.Join(schema.PropertyOrder, ", "))
	}
	for _, name := range schema.Required {
		if value, ok := given[name]; !ok || string(value) == "null" {
			return fmt.Errorf("The argument %q is required.", name)
		}
	}
	err := json.Unmarshal(raw, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if name, _, _ := strings.Cut(mismatch.Field, "."); schema.Properties[name] != nil {
			return fmt.Errorf("The argument %q must be %s.", name, describeType(schema.Properties[name]))
		}
	}
	return err
}

func describeType(property *jsonschema.Schema) string {
	switch property.Type {
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	case "array":
		return "a list, each item " + describeType(property.Items)
	}
	return "a " + property.Type
}

// asJSON is a tool's result for a model to read.
func asJSON(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(text.String()), err
}
