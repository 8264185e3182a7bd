package anthropic

import (
	"errors"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"chaperone/agent/model/internal/service"
)

// through sends the SDK's attempts over a link, and keeps its retries short.
func through(watchdog *service.Watchdog) option.RequestOption {
	return option.WithMiddleware(func(req *http.Request, send option.MiddlewareNext) (*http.Response, error) {
		res, err := watchdog.Attempt(req, send)
		if err != nil {
			return res, err
		}
		// The SDK would sleep for as long as either header says.
		res.Header.Del("Retry-After-Ms")
		if service.Final(res) {
			res.Header.Set("X-Should-Retry", "false")
		}
		return res, nil
	})
}

// translate turns the SDK's form of a refusal into ours.
func translate(err error) error {
	if e, ok := errors.AsType[*sdk.Error](err); ok {
		return &service.Refusal{Status: e.StatusCode, Type: string(e.Type()), Code: string(e.ErrorCode()), Message: e.Message}
	}
	return err
}
