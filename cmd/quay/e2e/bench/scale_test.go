package bench

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/peer"
	"quay/memory/memorytest"
	"quay/panels/browser/browsertest"
	"quay/panels/browser/chrome"
	"quay/panels/browser/playwright"
)

// timeWithQuay also reports the processor time of Quay and its keeper, which includes what a call
// leaves for the background, and which other work on the machine disturbs less.
func timeWithQuay(b *testing.B, q *rig.Quay, name string, work func()) {
	b.Run(name, func(b *testing.B) {
		pids := []int{q.QuayPID(), q.KeeperPID()}
		used := func() time.Duration { return time.Duration(procField("task/*/schedstat", "", pids...)) }
		before := used()
		timeEach(b, 3*time.Millisecond, work) // The pause keeps one caller under the bridge's rate limit.
		b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "cpu-ms")
	})
}

func BenchmarkManyPanels(b *testing.B) {
	for _, count := range []int{10, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			q := rig.New(b).StandIns("claude").Serve()
			agents := openStandIns(q, count)
			first, last := agents[0], agents[count-1]
			call := func(tool string, args rig.ToolArgs) func() {
				return func() {
					if result := first.Call(tool, args); result.IsError {
						b.Fatal(result.Text)
					}
				}
			}
			timeWithQuay(b, q, "version", func() { q.Run("--version") })
			timeWithQuay(b, q, "list", func() { q.Run("list") })
			timeWithQuay(b, q, "read", func() { q.Run("read", last.ID) })
			timeWithQuay(b, q, "new-and-close", func() { q.Run("close", q.Run("new", "powershell")) })
			timeWithQuay(b, q, "send-wait", func() { q.Run("send", last.ID, "hello", "--wait") })
			timeWithQuay(b, q, "panel_list", call("panel_list", nil))
			timeWithQuay(b, q, "quay_list_agents", call("quay_list_agents", nil))
			timeWithQuay(b, q, "hook", func() { last.Hook(peer.Hook{Event: "PostToolUse", ToolName: "Read"}) })
			timeWithQuay(b, q, "broadcast-until-all-idle", func() {
				want := len(q.Model.Requests()) + count - 1
				call("quay_broadcast", rig.ToolArgs{"text": "hello"})()
				for len(q.Model.Requests()) < want || strings.Contains(first.Call("quay_list_agents", nil).Text, "working") {
					time.Sleep(5 * time.Millisecond)
				}
			})
		})
	}
}

func BenchmarkManyProjects(b *testing.B) {
	for _, count := range []int{5, 50} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			q := rig.New(b).Serve()
			for i := range count {
				dir := filepath.Join(q.Dir, fmt.Sprint("project", i))
				q.Exec("git", "init", dir)
				q.Exec("git", "-C", dir, "commit", "--allow-empty", "-m", "first")
				q.Run("new", "powershell", "--project", dir)
			}
			timeWithQuay(b, q, "list", func() { q.Run("list") })
			timeWithQuay(b, q, "new-and-close", func() { q.Run("close", q.Run("new", "powershell")) })
			timeWithQuay(b, q, "idle-second", func() { time.Sleep(time.Second) })
			b.Run("restart", func(b *testing.B) { timeEach(b, 0, func() { q.Run("restart") }) })
			b.Run("quit-and-start", func(b *testing.B) { timeEach(b, 0, func() { q.Run("quit"); q.Serve() }) })
		})
	}
}

func BenchmarkReadHistory(b *testing.B) {
	for _, lines := range []int{10_000, 100_000} {
		q := rig.New(b)
		q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), fmt.Sprintf("history_lines = %d\n", lines))
		log := q.Serve().Open("command", "log", fmt.Sprintf(`--command=seq -f '%%.0f: GET /invoices/search?page=12 200 in 34 ms, from 10.0.0.7' %d; echo end; cat`, lines)).WaitText("end")
		timeWithQuay(b, q, fmt.Sprint(lines), func() { rig.WantText(b, q.Run("read", log.ID, "--history")[:20], "1: GET") })
	}
}

func BenchmarkMemoryTransfer(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		q := rig.New(b).Serve()
		round := 0
		write := func() {
			round++
			q.WriteFile("cards.jsonl", string(memorytest.Lines(b, memorytest.Cards(b, fmt.Sprint("repo", round), count))))
		}
		load := func() { q.Run("memory", "import", "cards.jsonl") }
		write()
		load()
		timeWithQuay(b, q, fmt.Sprint(count, "/export"), func() { q.Run("memory", "export") })
		timeWithQuay(b, q, fmt.Sprint(count, "/export-history"), func() { q.Run("memory", "export", "--history") })
		timeWithQuay(b, q, fmt.Sprint(count, "/import-again"), load)
		timeWithQuay(b, q, fmt.Sprint(count, "/import"), func() { write(); load() })
	}
}

// stockPlaywright is Playwright MCP as it comes, with a Chrome of its own.
func stockPlaywright(b *testing.B, q *rig.Quay) *mcp.ClientSession {
	program, err := chrome.Find("")
	if err != nil {
		b.Fatal(err)
	}
	flags, _ := json.Marshal(browsertest.Flags())
	q.WriteFile("stock.json", fmt.Sprintf(`{"browser": {"launchOptions": {"args": %s}}}`, flags))
	script := filepath.Join(browsertest.PlaywrightDir(), "playwright-mcp-"+playwright.Version, "node_modules", "@playwright", "mcp", "cli.js")
	command := q.Command("node", script, "--headless", "--isolated", "--no-sandbox", "--executable-path", program, "--config", "stock.json")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: command}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { session.Close() })
	return session
}

// BenchmarkGateway has Quay's browser tools and stock Playwright MCP take turns on one page.
func BenchmarkGateway(b *testing.B) {
	q := rig.New(b).StandIns("claude")
	sites := rig.WithBrowser(b, q)
	agent, stock := q.Serve().Agent("claude", "builder"), stockPlaywright(b, q)
	ours, err := agent.Peer.Session(b.Context(), peer.Browser)
	if err != nil {
		b.Fatal(err)
	}
	timed := func(session *mcp.ClientSession, tool string, args rig.ToolArgs) time.Duration {
		began := time.Now()
		if result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: "browser_" + tool, Arguments: args}); err != nil || result.IsError {
			said, _ := json.Marshal(result)
			b.Fatalf("%s: %.500s %v", tool, said, err)
		}
		return time.Since(began)
	}
	for _, rows := range []int{200, 2000} {
		var html strings.Builder
		html.WriteString(`<button id=go>Go</button><table>`)
		for i := range rows {
			fmt.Fprintf(&html, `<tr><td>Invoice %d<td><a href="/%[1]d">open</a><td><input value=%x>`, i, i*7919)
		}
		page := sites.Page(html.String())
		agent.Call("panel_open_browser", rig.ToolArgs{"url": page, "purpose": "drive"})
		timed(ours, "navigate", rig.ToolArgs{"url": page})
		timed(stock, "navigate", rig.ToolArgs{"url": page})
		for _, c := range []struct {
			tool string
			args rig.ToolArgs
		}{
			{"navigate", rig.ToolArgs{"url": page}}, {"snapshot", rig.ToolArgs{}}, {"click", rig.ToolArgs{"target": "#go"}},
			{"evaluate", rig.ToolArgs{"function": "() => 1"}}, {"take_screenshot", rig.ToolArgs{}},
		} {
			b.Run(fmt.Sprint(rows, "-rows/", c.tool), func(b *testing.B) {
				var through, direct time.Duration
				for b.Loop() {
					through += timed(ours, c.tool, c.args)
					direct += timed(stock, c.tool, c.args)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(through.Seconds()*1000/float64(b.N), "ms")
				b.ReportMetric(float64(through)/float64(direct), "x-stock")
			})
		}
	}
}
