package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

var browserServer = Server{
	Name: "quay-browser", Path: "/mcp/browser",
	instructions: func(caller) string {
		return "These are Playwright's tools, for the one Quay browser panel that is armed for you. " +
			"To check your work on localhost, first call panel_open_browser (on quay-panels) with purpose \"drive\". " +
			"Any other page needs the user to arm its panel: ask them."
	},
	tools: func(c caller) []tool {
		var tools []tool
		for _, stock := range playwright.Tools() {
			described := &mcp.Tool{Name: stock.Name, Description: stock.Description, InputSchema: stock.InputSchema}
			_ = json.Unmarshal(stock.Annotations, &described.Annotations) // The list is part of the program.
			tools = append(tools, tool{described, c.callBrowser})
		}
		return tools
	},
	refusals: map[string]string{playwright.UnsafeTool: playwright.UnsafeRefusal},
}

func (c caller) callBrowser(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	result, err := c.Browser.Call(ctx, request.Params.Name, request.Params.Arguments)
	if err != nil {
		result = playwright.Result{Content: []playwright.Content{{Text: err.Error()}}, IsError: true}
	}
	answer := &mcp.CallToolResult{IsError: result.IsError}
	for _, part := range result.Content {
		if part.Data != nil {
			answer.Content = append(answer.Content, &mcp.ImageContent{Data: part.Data, MIMEType: part.MIMEType})
		} else {
			answer.Content = append(answer.Content, &mcp.TextContent{Text: part.Text})
		}
	}
	return answer, nil
}

type browserArguments struct {
	URL     string `json:"url" jsonschema:"An http(s) URL."`
	Purpose string `json:"purpose" jsonschema:"display: the user looks at it, and you cannot read it. drive: you read it back with the quay-browser tools, which Quay grants by itself only for loopback."`
}

func (c caller) browserTools() []tool {
	open := newTool("panel_open_browser",
		"Opens a page in a browser panel, either to show the user or for you to read. "+
			"A page on localhost, 127.0.0.1, [::1] or *.localhost can be driven at once; any other only after the user arms it. "+
			"Opening a second page reuses the panel you already opened.",
		c.openBrowser)
	open.InputSchema.(*jsonschema.Schema).Properties["purpose"].Enum = []any{"display", "drive"}
	return []tool{open}
}

func (c caller) openBrowser(ctx context.Context, in browserArguments) (string, error) {
	opened, err := c.Browser.Open(ctx, in.URL, in.Purpose)
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("Opened in panel %s", opened.PanelID)
	if opened.Identity != browser.DefaultIdentity {
		text += fmt.Sprintf(" (identity %q)", opened.Identity)
	}
	switch outcome := opened.Outcome; {
	case opened.Kept:
		text += ", which the user had armed for you on that site. It stays armed. Read it with browser_snapshot."
	case outcome == browser.Display:
		text += " for the user to look at. It is not armed, so you cannot read it."
	case outcome == browser.DrivePinned:
		text += ", pinned to loopback and armed for you. Read it with browser_snapshot."
	case outcome == browser.DriveUnarmed:
		text += ", but not armed: it is not on loopback, so reading it is the user's decision. " +
			"Ask the user to arm the panel for you with the pointer icon in its toolbar, then read it with browser_snapshot. Opening another site would disarm it."
	}
	if opened.Disarmed != "" {
		text += " You no longer drive panel " + opened.Disarmed + " as it was armed before this call. If you need that page again, ask the user."
	}
	if opened.Unloaded != "" {
		text += " " + opened.Unloaded + " Check that its server is running."
	}
	if opened.Unseen {
		text += " The panel is not on the user's screen just now. Quay has told them of it, and it is marked in the rail."
	}
	return text, nil
}
