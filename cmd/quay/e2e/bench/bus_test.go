package bench

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
)

// timeEach reports the median and the 99th percentile of the loop's runs of work.
func timeEach(b *testing.B, pause time.Duration, work func()) {
	var times []time.Duration
	for b.Loop() {
		time.Sleep(pause)
		began := time.Now()
		work()
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

func BenchmarkSendToReply(b *testing.B) {
	q := rig.New(b).StandIns("claude", "codex").Serve()
	sender := q.Agent("claude", "sender")
	for _, kind := range []string{"claude", "codex"} {
		q.Agent(kind, kind)
		for _, size := range []int{100, 64 << 10} {
			text := strings.Repeat("some words to send.\n", size/20)
			b.Run(fmt.Sprintf("%s/%dB", kind, size), func(b *testing.B) {
				timeEach(b, 0, func() { rig.WantText(b, <-rig.AskLater(b, sender, kind, text), model.Ack) })
			})
		}
	}
	b.Run("verb", func(b *testing.B) {
		timeEach(b, 0, func() { rig.WantText(b, q.Run("send", "claude", "hello", "--wait"), model.Ack) })
	})
}

func BenchmarkToolCall(b *testing.B) {
	q := rig.New(b).StandIns("claude").Serve()
	agents := openStandIns(q, 20)
	// The floor: the same client, and an empty tool on the same SDK.
	server := mcp.NewServer(&mcp.Implementation{Name: "bare"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "quay_nothing"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{}, nil, nil
	})
	bare := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer bare.Close()
	floor := peer.New(func(string) string { return bare.URL })
	defer floor.Close()

	for _, c := range []struct {
		caller *peer.Peer
		tool   string
		args   map[string]string
	}{
		{floor, "quay_nothing", nil},
		{agents[0].Peer, "quay_list_agents", nil},
		{agents[0].Peer, "quay_get_agent_status", map[string]string{"terminal_id": agents[1].ID}},
	} {
		b.Run(c.tool, func(b *testing.B) {
			// The pause keeps one caller under the bridge's rate limit.
			timeEach(b, 5*time.Millisecond, func() {
				if result, err := c.caller.Call(b.Context(), c.tool, c.args); err != nil || result.IsError {
					b.Fatal(result, err)
				}
			})
		})
	}
}

func BenchmarkTenThousandMessages(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(10000/exchange(b, 20, 500).Seconds(), "messages/s")
	}
}

func TestManyAgentsLoseRepeatAndReorderNothing(t *testing.T) {
	t.Parallel()
	exchange(t, 6, 30)
}

func openStandIns(q *rig.Quay, count int) (agents []*rig.Agent) {
	for i := range count {
		agents = append(agents, q.Agent("claude", fmt.Sprintf("agent%d", i)))
	}
	return agents
}

// exchange has every agent send messages to the others in turn, all at once, checks what each
// one's input box submitted, and returns how long the delivery took.
func exchange(t testing.TB, count, messagesEach int) time.Duration {
	q := rig.New(t).StandIns("claude").Serve()
	agents := openStandIns(q, count)
	targetOf := func(from, n int) int { return (from + 1 + n%(count-1)) % count }

	began := time.Now()
	var senders sync.WaitGroup
	for from, sender := range agents {
		senders.Go(func() {
			for n := 0; n < messagesEach && !t.Failed(); {
				message := model.Message{Target: agents[targetOf(from, n)].ID, Message: fmt.Sprintf("letter %d", n)}
				result, err := sender.Peer.Call(t.Context(), "quay_send_message", message)
				switch {
				case err != nil || result.IsError && !strings.Contains(result.Text, "limit"):
					t.Errorf("agent%d's message %d: %v %v", from, n, result, err)
				case result.IsError: // the target's queue is full
					time.Sleep(100 * time.Millisecond)
				default:
					n++
				}
			}
		})
	}
	senders.Wait()
	// The user's message queues behind the rest, so any repeat has come by its reply.
	for _, agent := range agents {
		q.Wait("room in the queue of "+agent.ID, func() bool {
			_, err := q.Try("send", agent.ID, "that is all", "--wait")
			return err == nil
		})
	}
	took := time.Since(began)

	for to, agent := range agents {
		got := make([][]int, count)
		for _, prompt := range agent.Journal().Submitted {
			var from, number, n int
			if _, err := fmt.Sscanf(prompt, "[from agent%d #%d] letter %d", &from, &number, &n); err == nil {
				got[from] = append(got[from], n)
			} else if !strings.HasSuffix(prompt, "] that is all ") {
				t.Errorf("agent%d got %q", to, prompt)
			}
		}
		for from := range agents {
			var want []int
			for n := range messagesEach {
				if targetOf(from, n) == to {
					want = append(want, n)
				}
			}
			if !slices.Equal(got[from], want) {
				t.Errorf("from agent%d, agent%d got %v, want %v", from, to, got[from], want)
			}
		}
	}
	return took
}
