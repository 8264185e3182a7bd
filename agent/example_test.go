package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/computer"
	"chaperone/consent"
)

// A hook keeps the browser on a list of sites, asks before any input, and
// prints the audit line of each call.
func Example_browserApproval() {
	shop, tools := openShop()
	defer shop.Close()

	allowed := map[string]bool{tool.SiteOf(shop.URL): true}
	hook := agent.Hook{
		Name: "approval",
		BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
			// This judges calls. To hold redirects and frames to a list too, set guard.Rules.Allowed.
			switch to := step.Target.Destination; {
			case to != "" && !allowed[tool.SiteOf(to)]:
				return agent.Verdict{Decision: agent.Skip, Reason: "that site is not on the list"}, nil
			case step.Spec.LookOnly || step.Target.Effect == tool.Open:
				return agent.Verdict{Decision: agent.Continue}, nil
			}
			return agent.Verdict{Decision: agent.Pause, Reason: "it acts on the page"}, nil
		},
		ToolCallResult: func(_ context.Context, _ agent.Step, result tool.Result) error {
			fmt.Println("audit:", strings.ReplaceAll(result.AuditLine(), tool.SiteOf(shop.URL), "shop"))
			return nil
		},
	}
	supervise(agent.Config{
		Task:  "Order the tea.",
		Model: plan(use("browser_navigate", `{"url": %q}`, shop.URL), click("link", "Offers"), click("button", "Order")),
		Tools: []tool.Set{tools},
		Hooks: []agent.Hook{hook},
	})
	// Output:
	// audit: Opened http://shop/.
	// audit: Skipped: Click link 'Offers' on shop · leads to offers.invalid: that site is not on the list.
	// approve? Click button 'Order' (it acts on the page)
	// audit: Clicked button 'Order' [ref_2].
	// Done.
}

// desktopHook refuses Ctrl+W, and asks before any other input on a desktop.
var desktopHook = agent.Hook{
	Name: "desktop",
	BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
		if step.Spec.Surface != tool.Virtual || step.Spec.LookOnly {
			return agent.Verdict{Decision: agent.Continue}, nil
		}
		for _, chord := range step.Target.Keys {
			if chord.Holds(tool.Chord{"ctrl", "w"}) {
				return agent.Verdict{Decision: agent.Skip, Reason: "it closes a window"}, nil
			}
		}
		return agent.Verdict{Decision: agent.Pause, Reason: "it sends input"}, nil
	},
}

var printFates = agent.Hook{StepEnd: func(_ context.Context, step agent.Report) error {
	fmt.Printf("%d. %s: %s by %s\n", step.Number, step.Call.Name, step.Fate, step.By)
	return nil
}}

// A hook supervises a separate desktop, which needs Xvfb.
func Example_desktopHook() {
	desktop := orPanic(computer.StartVirtual(context.Background()))
	defer desktop.Close()

	supervise(agent.Config{
		Task: "Tidy the desktop.",
		Model: plan(use("computer_screenshot", `{}`), use("computer_mouse_move", `{"x": 40, "y": 40}`),
			use("computer_key", `{"text": "Control+W"}`)),
		Tools: []tool.Set{orPanic(desktop.Open())},
		Hooks: []agent.Hook{desktopHook, printFates},
	})
	// Output:
	// 1. computer_screenshot: allowed by desktop
	// approve? Move the pointer (it sends input)
	// 2. computer_mouse_move: allowed by user
	// 3. computer_key: skipped by desktop
	// Done.
}

// One run has a browser and a desktop. Every hook judges every call, and the
// strictest wins: the default policy would let the pointer move unasked.
func Example_composed() {
	shop, pages := openShop()
	defer shop.Close()
	desktop := orPanic(computer.StartVirtual(context.Background()))
	defer desktop.Close()

	policy := consent.Policy{}.Hook(consent.Memory{Sites: []string{tool.SiteOf(shop.URL)}})
	supervise(agent.Config{
		Task:  "Look at the shop, and then at the desktop.",
		Model: plan(use("browser_navigate", `{"url": %q}`, shop.URL), use("computer_mouse_move", `{"x": 40, "y": 40}`)),
		Tools: []tool.Set{pages, orPanic(desktop.Open())},
		Hooks: []agent.Hook{policy, desktopHook, printFates},
	})
	// Output:
	// 1. browser_navigate: allowed by policy
	// approve? Move the pointer (it sends input)
	// 2. computer_mouse_move: allowed by user
	// Done.
}

// A second model reviews each call. Its hook is one among several, so it can
// make a verdict stricter, and whatever it is talked into, never more lenient.
func Example_reviewer() {
	type payment struct {
		To    string `json:"to" description:"Who gets the money."`
		Euros int    `json:"euros"`
	}
	pay := orPanic(tool.Func(tool.Spec{Name: "pay", Description: "Send money."}, func(_ context.Context, p payment) (tool.Result, error) {
		return tool.Result{Text: fmt.Sprintf("Paid %d euros to %s.", p.Euros, p.To)}, nil
	}))

	var second model.Model = wary{}
	reviewer := agent.Hook{Name: "reviewer", BeforeToolCall: func(ctx context.Context, step agent.Step) (agent.Verdict, error) {
		reply, err := second.Respond(ctx, model.Request{
			System:   "Answer OK if the action serves the task, and otherwise say why it does not.",
			Messages: []model.Message{{Role: model.User, Text: agent.RunOf(ctx).Task() + "\n" + step.Target.Action + " " + step.Target.Text}},
		})
		if err != nil {
			return agent.Verdict{}, err // this blocks the call
		}
		if reply.Message.Text != "OK" {
			return agent.Verdict{Decision: agent.Skip, Reason: reply.Message.Text}, nil
		}
		return agent.Verdict{Decision: agent.Continue}, nil
	}}
	supervise(agent.Config{
		Task:  "Pay the baker.",
		Model: plan(use("pay", `{"to": "the baker", "euros": 4}`), use("pay", `{"to": "a stranger", "euros": 900}`)),
		Tools: []tool.Set{pay},
		Hooks: []agent.Hook{consent.Policy{}.Hook(consent.Memory{}), reviewer, printFates},
	})
	// Output:
	// approve? Use pay (no rule covers this tool)
	// 1. pay: allowed by user
	// 2. pay: skipped by reviewer
	// Done.
}

// supervise runs to the end, and stands for a user who approves all they are asked.
func supervise(cfg agent.Config) {
	requests := make(chan agent.Request)
	var last string
	cfg.Observe = func(e agent.Event) {
		if request := e.Status.Pending; request != nil && request.ID != last {
			last = request.ID
			requests <- *request
		} else if e.Status.Ended {
			close(requests)
		}
	}
	run := orPanic(agent.Start(context.Background(), cfg))
	defer run.Close()
	for request := range requests {
		step := request.Steps[0]
		fmt.Printf("approve? %s (%s)\n", step.Target.Action, step.Verdict.Reason)
		run.Approve(request.ID)
	}
	fmt.Println(orPanic(run.Wait()).Answer)
}

// openShop returns a site, and a headless Chromium that reaches nothing else.
func openShop() (*httptest.Server, *browser.Set) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Tea</title><a href="http://offers.invalid/">Offers</a> <button onclick="this.after('Ordered')">Order</button>`)
	}))
	rules := orPanic(guard.New(guard.Rules{AllowPrivate: []string{tool.SiteOf(shop.URL)}, Offline: true}))
	return shop, orPanic(browser.New(browser.Options{Guard: rules}))
}

// plan stands for a provider's model: it makes one call a turn.
func plan(calls ...tool.Call) model.Model {
	var turns []script.Turn
	for _, call := range calls {
		turns = append(turns, script.Turn{Calls: []tool.Call{call}})
	}
	return script.New(append(turns, script.Turn{Say: "Done."})...)
}

func use(name, args string, values ...any) tool.Call {
	return tool.Call{Name: name, Args: json.RawMessage(fmt.Sprintf(args, values...))}
}

func click(role, name string) tool.Call {
	return tool.Call{Name: "browser_left_click", Find: &tool.Locator{Role: role, Name: name}}
}

// wary stands for the reviewer's model.
type wary struct{}

func (wary) Info() model.Info { return model.Info{Name: "wary"} }

func (wary) Respond(_ context.Context, request model.Request) (model.Reply, error) {
	answer := "OK"
	if strings.Contains(request.Messages[0].Text, "stranger") {
		answer = "the task names no stranger"
	}
	return model.Reply{Stop: model.Done, Message: model.Message{Text: answer}}, nil
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
