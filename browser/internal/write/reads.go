package write

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"chaperone/internal/scrub"
)

var (
	// changing words name a change, in a path or an operation.
	changing = regexp.MustCompile(`^(accept|add|approve|archive|assign|block|book|booking|buy|cancel|charge|checkout|clear|close|comment|commit|confirm|` +
		`create|deactivate|del|delete|deploy|destroy|disable|donate|drop|edit|enable|erase|exec|execute|favou?rite|follow|grant|import|insert|invite|` +
		`join|leave|like|mark|merge|move|mutate|mutation|new|order|pay|payment|publish|purchase|purge|put|redeem|register|reject|remove|rename|` +
		`reply|reset|restore|revoke|saved?|send|set|share|signup|star|store|submit|subscribe|subscription|toggle|transfer|trash|unfollow|unsubscribe|` +
		`update|upgrade|upload|upsert|vote|wipe|write)s?$`)
	// things are the changing words that also name what is read.
	things = regexp.MustCompile(`^(archive|book|booking|comment|order|payment|store|subscription|new|exec|execute)$|s$`)
	// readingPath is the end of a path that is read by POST. 'list' and 'filters' are not, as a POST there makes one.
	readingPath = regexp.MustCompile(`(?i)/(_?m?search|query|(auto)?suggest(ions)?|autocomplete|typeahead|lookup|preview|(long)?poll(ing)?|heartbeat|keep-?alive|ping|` +
		`validate|filter|(auth|token|session)/refresh|indexes/[^/]+/queries)(\.\w+)?/?$`)
	readingVerb = regexp.MustCompile(`^(get|list|find|fetch|load|search|query|suggest|lookup|preview|poll|heartbeat|validate|check|count|describe)$`)
	// readingEnd is the end of an operation that reads, such as 'medialist' or 'UserQuery'.
	readingEnd  = regexp.MustCompile(`(?i)(query|search|details|suggestions|preview|list)$`)
	keptList    = regexp.MustCompile(`(?i)(wish|black|block|allow|white|watch|play|wait|short|en|de|un)_?list$`)
	searchField = regexp.MustCompile(`^(q|query|search|search_?(term|text|query)|keywords?|term)$`)
	pagingField = regexp.MustCompile(`^(page|offset|cursor|after|start)$`)
	// listField says how much to read, or proves who asks.
	listField    = regexp.MustCompile(`^(limit|size|per_?page|page_?size|sort|sort_?by|order_?by|dir|lang|locale|filters?|.*token|.*csrf.*|nonce|_)$`)
	graphQLQuery = regexp.MustCompile(`^\s*(#.*\n\s*)*(query\b[^{]*|fragment\b[^{]*)?\{`)
	cardField    = regexp.MustCompile(`card|^cc|^pan$`)
	statement    = regexp.MustCompile(`(?i)\bmutation\b[^{]*\{|\b(delete\s+from|insert\s+into|update\s+\S+\s+set|(drop|truncate|alter|create)\s+(table|database))\b`)

	reportingPath = regexp.MustCompile(`(?i)/(collect|track(ing)?|beacons?|rum|vitals|pageviews?|gen_204|envelope|csp-report|auction|prebid)(\.\w+)?/?$|/(analytics|telemetry|metrics|openrtb2?)(/|$)`)
	reportingHost = regexp.MustCompile(`(^|\.)(google-analytics\.com|analytics\.google\.com|doubleclick\.net|googlesyndication\.com|api\.segment\.io|ingest(\.\w+)?\.sentry\.io|` +
		`api(-js)?\.mixpanel\.com|api2?\.amplitude\.com|hotjar\.io|clarity\.ms|nr-data\.net|browser-intake-[\w-]+\.(com|eu)|i\.posthog\.com|adnxs\.com|criteo\.com|` +
		`rubiconproject\.com|pubmatic\.com|amazon-adsystem\.com|cloudflareinsights\.com)$|^(analytics|telemetry|collector)\.`)
	logPath = regexp.MustCompile(`(?i)/(events?|logs?|stats|e|t)/?$`)
)

// Bland reports whether nothing in a request's method, path or operation says that it changes something.
func (r Request) Bland() bool {
	return r.Method == http.MethodPost && !slices.ContainsFunc(r.Words(), changing.MatchString) && !r.givesItselfAway()
}

func (r Request) has(name string, value *regexp.Regexp) bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool { return lastName(f.Name) == name && value.MatchString(f.Value) })
}

// givesItselfAway reports whether a request has something that no read and no report has,
// however much else in it looks like one.
func (r Request) givesItselfAway() bool {
	last := wordsOf(path.Base(r.URL.Path))
	return len(last) == 1 && changing.MatchString(last[0]) && !things.MatchString(last[0]) ||
		r.has("query", statement) || r.has("_method", changingMethod) ||
		slices.ContainsFunc(r.Fields, func(f Field) bool {
			return cardField.MatchString(strings.ToLower(f.Name)) && scrub.CardNumbers(f.Value) != f.Value
		})
}

// hasStoredChange reports whether a batch names an operation whose text it leaves out, and that may be a mutation.
func (r Request) hasStoredChange() bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool {
		item, named := strings.CutSuffix(f.Name, "operationName")
		return named && f.Value != "" && !namesRead(f.Value) && !slices.ContainsFunc(r.Fields, func(text Field) bool { return text.Name == item+"query" })
	})
}

// Reads reports whether a POST can be recognised as a read, as a search or a GraphQL query can.
func (r Request) Reads() bool {
	switch {
	case r.Method != http.MethodPost || r.givesItselfAway():
		return false
	case r.has("query", graphQLQuery):
		return len(r.Fields) < maxFields && !r.hasStoredChange() // what was not read may be a mutation
	case r.has("draw", number) && r.has("start", number) && r.has("length", number): // DataTables' paging
		return true
	case len(r.Operations) > 0:
		return !slices.ContainsFunc(r.Operations, func(name string) bool { return !namesRead(name) })
	}
	last := r.URL.Path[strings.LastIndex(strings.TrimSuffix(r.URL.Path, "/"), "/")+1:]
	if words := wordsOf(last); len(words) > 1 && readingVerb.MatchString(words[0]) && words[0] != "check" && !strings.Contains(last, ".") && namesRead(last) {
		return true
	}
	// In /orders/search the first word is what is read, and in /saved/search it is not.
	verbs := slices.DeleteFunc(r.Words(), func(word string) bool { return !changing.MatchString(word) || strings.HasSuffix(word, "s") })
	return len(verbs) == 0 && readingPath.MatchString(r.URL.Path) || r.Bland() && r.onlyAsks()
}

// namesRead reports whether an operation only reads. In 'getOrder' the second word is a thing, and in 'getOrCreate' it is not.
func namesRead(operation string) bool {
	words := wordsOf(operation[strings.LastIndexAny(operation, "./:")+1:])
	switch {
	case len(words) == 0 || slices.Contains(words, "and") || slices.Contains(words, "or"):
		return false
	case readingVerb.MatchString(words[0]):
		return words[0] != "check" || !slices.Contains(words, "in") && !slices.Contains(words, "out")
	}
	return readingEnd.MatchString(operation) && !keptList.MatchString(operation) && !slices.ContainsFunc(words, changing.MatchString)
}

// onlyAsks reports whether the fields are those of a search or of a list's next page, and no others.
func (r Request) onlyAsks() (asks bool) {
	for _, f := range r.Fields {
		switch name := lastName(f.Name); {
		case searchField.MatchString(name), pagingField.MatchString(name) && (name == "cursor" || strings.Trim(f.Value, "0123456789") == ""):
			asks = true
		case !listField.MatchString(name):
			return false
		}
	}
	return asks
}

var anything, number = regexp.MustCompile(``), regexp.MustCompile(`^-?\d+$`)

// Reports reports whether a request only tells a site what its visitor does.
func (r Request) Reports() bool {
	if r.Method == http.MethodPost && reportingHost.MatchString(r.URL.Hostname()) {
		return true
	} else if r.givesItselfAway() {
		return false
	}
	// An event's own name, such as 'add_to_cart', says nothing of the request.
	r.Operations, r.Fields = nil, slices.DeleteFunc(slices.Clone(r.Fields), func(f Field) bool { return !strings.HasPrefix(lastName(f.Name), "event") })
	named := r.has("event", anything) || r.has("event_name", anything) || r.has("event_type", anything) || r.has("eventname", anything)
	return r.Bland() && (r.beacon || reportingPath.MatchString(r.URL.Path) || named && logPath.MatchString(r.URL.Path))
}
