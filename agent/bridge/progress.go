package bridge

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// report sends progress while the user is waited for, which keeps some clients
// from giving up. None is sent once stop has returned.
func (s Server) report(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil || s.Waiting == nil {
		return func() {}
	}
	stopped := make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for seconds, tick := 1.0, time.Tick(time.Second); ; seconds++ {
			select {
			case <-tick:
			case <-stopped:
				return
			}
			if message := s.Waiting(); message != "" {
				// A client that has gone is noticed elsewhere.
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: message})
			}
		}
	})
	return func() {
		close(stopped)
		reporting.Wait()
	}
}
