package page

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-rod/rod/lib/proto"
)

// NeedsSignIn is how a page fails whose server asks for a password, in a browser that can show no dialog.
const NeedsSignIn = "net::ERR_INVALID_AUTH_CREDENTIALS"

// A Challenge is a server's demand for a user name and a password, which a browser asks for in a dialog of its own.
type Challenge struct{ URL string }

var dialogScheme = regexp.MustCompile(`(?im)^(basic|digest|ntlm|negotiate)\b`)

func challenges(response *proto.NetworkResponse) bool {
	for name, value := range response.Headers {
		if response.Status == http.StatusUnauthorized && strings.EqualFold(name, "WWW-Authenticate") {
			return dialogScheme.MatchString(value.Str())
		}
	}
	return false
}

// SignIn opens a Challenge's page again, and answers its server once. The browser
// remembers an answer that is accepted, for as long as it runs.
func (t *Tab) SignIn(ctx context.Context, c *Challenge, user, password string) error {
	address, err := url.Parse(c.URL)
	if err != nil {
		return err
	}
	l, paused, asked := t.on(Patiently(ctx)), make(chan *proto.FetchRequestPaused, 8), make(chan *proto.FetchAuthRequired, 8)
	t.browser.update(func() { t.paused, t.challenges = paused, asked })
	pattern := &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument}
	if err := (proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{pattern}, HandleAuthRequests: true}).Call(l); err != nil {
		return err
	}
	defer t.callToUndo(l.session, func(l caller) error { return proto.FetchDisable{}.Call(l) })
	ended := make(chan error, 1)
	go func() { ended <- t.Navigate(ctx, c.URL, "") }()
	for answered := false; err == nil; {
		select {
		case err := <-ended:
			return err
		case e := <-paused:
			err = proto.FetchContinueRequest{RequestID: e.RequestID}.Call(l)
		case e := <-asked:
			answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
			if !answered && e.AuthChallenge.Origin == address.Scheme+"://"+address.Host { // a redirect may have led elsewhere
				answered = true
				answer = &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseProvideCredentials, Username: user, Password: password}
			}
			err = proto.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: answer}.Call(l)
		}
	}
	return err
}
