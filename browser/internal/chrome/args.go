package chrome

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// reservedArgs are the beginnings of switches that would take the browser out
// of the guard's hands, with what to do instead.
var reservedArgs = []struct{ prefix, remedy string }{
	{"proxy-", "set HTTPS_PROXY, HTTP_PROXY and NO_PROXY instead"},
	{"no-proxy-server", "set NO_PROXY instead"},
	{"winhttp-proxy-resolver", "set HTTPS_PROXY, HTTP_PROXY and NO_PROXY instead"},
	{"host-rules", "remove it"},
	{"host-resolver-rules", "remove it"},
	{"remote-debugging-", "use connect mode instead"},
	{"remote-allow-origins", "use connect mode instead"},
	{"user-data-dir", "use --profile instead"},
	{"profile-directory", "use --profile instead"},
	{"enable-quic", "remove it"},
	{"origin-to-force-quic-on", "remove it"},
	{"webrtc-ip-handling-policy", "remove it"},
	{"force-webrtc-ip-handling-policy", "remove it"},
	{"load-extension", "use connect mode for a browser with extensions"},
	{"disable-extensions-except", "use connect mode for a browser with extensions"},
	{"disable-web-security", "remove it"},
	{"restore-last-session", "remove it"},
	{"single-argument", "remove it"},
	{"app", "have the agent open the page instead"},
}

func checkArgs(args []string) error {
	for _, arg := range args {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg, "-")), "=")
		if !strings.HasPrefix(arg, "--") || name == "" {
			return fmt.Errorf("browser.args holds %q, which is not a switch; write each as --name or --name=value", arg)
		}
		for _, reserved := range reservedArgs {
			if strings.HasPrefix(name, reserved.prefix) {
				return fmt.Errorf("browser.args holds --%s, which would let pages past the guard; %s", name, reserved.remedy)
			}
		}
	}
	return nil
}

// browserArgs adds to the user's switches those that one system or browser needs.
func browserArgs(goos, path string, userArgs []string) []string {
	args := slices.Clone(userArgs)
	if goos == "windows" {
		// Run as administrator, or under a compatibility layer, it would start itself anew without the pipes.
		args = append(args, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	if !strings.Contains(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), "edge") {
		return args
	}
	// Edge would sign a new profile in to the system's account, and fetch its passwords.
	const disable = "--disable-features="
	features := "msImplicitSignin"
	for _, arg := range slices.Backward(userArgs) { // Only the last list counts.
		if theirs, found := strings.CutPrefix(arg, disable); found {
			features = theirs + "," + features
			break
		}
	}
	return append(args, "--disable-sync", disable+features)
}

// commandLine is that of the browser that the agent works.
func commandLine(options Options, p *profile, webProxy, socketProxy string) []string {
	args := []string{
		// The agent works in tabs and windows that nobody is looking at.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
	}
	if !options.Headed {
		// Only the proxy needs to look names up. A window would warn about this switch.
		args = append(args, "--headless", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
		// With no screen it would tell pages that there is no mouse, and they would have no hover menus.
		args = append(args, "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	return append(guardedArgs(append(args, options.Args...), p, webProxy, socketProxy), debuggingArg, "about:blank")
}

// guardedArgs puts the guard's switches last, since the last of a name wins.
func guardedArgs(own []string, p *profile, webProxy, socketProxy string) []string {
	args := []string{
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root with it
	}
	return slices.Concat(args, p.args, own, []string{
		"--user-data-dir=" + p.dir,
		// "socks" names the proxy for all other schemes, which WebSockets prefer.
		fmt.Sprintf("--proxy-server=http=%s;https=%[1]s;socks=http://%s", webProxy, socketProxy),
		"--proxy-bypass-list=<-loopback>",
		"--disable-quic",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	})
}

// environment returns the variables that hold no credentials. The browser
// needs no proxy variables, which may hold a password.
func environment(all []string) []string {
	if runtime.GOOS == "linux" {
		// In a locale that is not installed, it takes a file with an accent in its name for none.
		language := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
		all = append(slices.Clip(all), "LANGUAGE="+language, "LC_ALL=C.UTF-8")
	}
	return slices.DeleteFunc(slices.Clone(all), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_PROXY") ||
			slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
	})
}

var secretWords = []string{"ANTHROPIC_", "OPENAI_", "APIKEY", "API_KEY", "ACCESS_KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL"}
