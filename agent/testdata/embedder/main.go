// This program embeds the agent from another module. docs/api.md shows it.
package main

import (
	"context"
	"fmt"
	"log"
	"sync"

	"chaperone/agent"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
	"chaperone/consent"
)

type greeting struct {
	Name string `json:"name" description:"Who is greeted."`
}

func main() {
	greet, err := tool.Func(tool.Spec{Name: "greet", Description: "Greet someone."},
		func(_ context.Context, g greeting) (tool.Result, error) {
			fmt.Println("Hello,", g.Name)
			return tool.Result{Text: "Greeted " + g.Name + "."}, nil
		})
	if err != nil {
		log.Fatal(err)
	}
	started := make(chan *agent.Run, 1)
	handle := sync.OnceValue(func() *agent.Run { return <-started })
	run, err := agent.Start(context.Background(), agent.Config{
		Task: "Greet Ada.",
		Model: script.New(
			script.Turn{Calls: []tool.Call{{Name: "greet", Args: []byte(`{"name": "Ada"}`)}}},
			script.Turn{Say: "Done."}),
		Tools: []tool.Set{greet},
		Hooks: []agent.Hook{consent.Policy{}.Hook(consent.Memory{})},
		Observe: func(agent.Event) {
			if request, ok := handle().Pending(); ok {
				fmt.Println("Approving:", request.Steps[0].Target.Action)
				handle().Approve(request.ID)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer run.Close()
	started <- run
	outcome, err := run.Wait()
	fmt.Println(outcome.Answer, err)
}
