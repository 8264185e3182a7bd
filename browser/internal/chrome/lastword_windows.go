package chrome

import "github.com/go-rod/rod/lib/proto"

// leaveLastWord does nothing, as Windows has no shell that can take over a connection.
func (*socket) leaveLastWord(proto.TargetSessionID, proto.Request) (withdraw func()) {
	return func() {}
}
