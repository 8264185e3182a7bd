//go:build trial

package e2e

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

const mostCards = 12

func TestJobsInAWikiAndASheetTakeFewCards(t *testing.T) {
	var cards []string
	t.Run("DokuWiki", func(t *testing.T) { cards = append(cards, wikiJob(t, false)...) })
	t.Run("Calc", func(t *testing.T) { cards = append(cards, calcJob(t)...) })
	for i, card := range cards {
		t.Logf("card %d, %s", i+1, card)
	}
	if len(cards) > mostCards {
		t.Errorf("the jobs took %d cards, want at most %d", len(cards), mostCards)
	}
	for _, want := range []string{"Type a password", "Upload 'totals.pdf'", "deletion"} {
		if !slices.ContainsFunc(cards, func(card string) bool { return strings.Contains(card, want) }) {
			t.Errorf("no card was for: %s", want)
		}
	}
}

func TestJobWithADeclinedWriteLeavesTheWikiUnchanged(t *testing.T) { wikiJob(t, true) }

// wikiJob signs in, writes a page, corrects it, uploads a file and deletes a page.
func wikiJob(t *testing.T, declineTheDeletion bool) (cards []string) {
	wiki, s := browsertest.StartWiki(t), seatAt(t, xtest.Start(t, 1280, 800))
	wiki.RequireSignIn("ada", "linnet-42")
	wiki.SetPage("october", "Out of date.")
	file := ownFile(s, "totals.pdf", "%PDF-1.4 1843")
	a := attend(s)
	open := func(page string) { a.do("browser_navigate", fmt.Sprintf(`{"url": %q}`, wiki.URL(page))) }
	steps := func(steps ...string) string { return `{"steps": [{` + strings.Join(steps, "}, {") + `}]}` }
	click := func(name string) string { return fmt.Sprintf(`"tool": "left_click", "find": {"name": %q}`, name) }
	write := func(tool, field, args string) string {
		return fmt.Sprintf(`"tool": %q, "find": {"role": "textbox", "name": %q}, "args": %s`, tool, field, args)
	}

	a.do("propose_plan", fmt.Sprintf(`{"goal": "Put November into the wiki", "sites": [%q],
		"steps": ["Sign in", "Write the page", "Correct it", "Upload the totals", "Delete October's page"]}`, wiki.Host))
	a.letOpen(wiki.URL("start"))
	a.do("run_steps", steps(click("Log In"), write("type", "Username", `{"text": "ada"}`), write("type", "Password", `{"text": "linnet-42\n"}`)))
	open("november")
	a.do("run_steps", steps(click("Create this page"), write("type", "", `{"text": "The total is 1834."}`), click("Save")))
	a.do("run_steps", steps(click("Edit this page"), write("form_input", "", `{"value": "The total is 1843."}`), click("Save")))
	a.do("run_steps", steps(click("Media Manager"), `"tool": "left_click", "find": {"role": "link", "name": "Upload"}`))
	chooser := a.client.pick(a.do("browser_read_page", `{}`), `\[(ref_\d+)\] type=file`)
	if text, failed := a.try(a.chooseTheFile, "browser_file_upload", fmt.Sprintf(`{"ref": %q, "paths": [%q]}`, chooser, file)); failed {
		t.Fatal(text)
	}
	a.do("run_steps", steps(`"tool": "left_click", "find": {"role": "button", "name": "Upload"}`))
	want := map[string]string{"pages/october.txt": "Out of date.", "pages/november.txt": "The total is 1843.", "media/totals.pdf": "%PDF-1.4 1843"}
	xtest.Eventually(t, "the page and the file", func() bool { return maps.Equal(wiki.Files(), want) })

	open("october")
	answer, before := a.no, len(a.cards)
	if !declineTheDeletion {
		answer = a.yes
		delete(want, "pages/october.txt")
	}
	// A page of this wiki is deleted by saving it empty.
	text, failed := a.try(answer, "run_steps", steps(click("Edit this page"), write("form_input", "", `{"value": ""}`), click("Save")))
	if failed != declineTheDeletion || len(a.cards) != before+1 {
		t.Fatalf("the deletion had the cards %q, and gave: %.1500s", a.cards[before:], text)
	}
	a.cards[before] += " (the deletion)"
	open("start")
	must(t, a.client.session.Close())
	if got := wiki.Files(); !maps.Equal(got, want) {
		t.Errorf("the wiki has %q, want %q", got, want)
	}
	return a.cards
}

// calcJob enters totals, and saves the sheet under a new name.
func calcJob(t *testing.T) (cards []string) {
	s, file := seatWithCalc(t, true), filepath.Join(t.TempDir(), "totals.ods")
	a := attend(s, "--on", "host", "--host-consent")
	do := func(call string) {
		tool, args, _ := strings.Cut(call, " ")
		a.do("computer_"+tool, args)
	}
	a.do("propose_plan", `{"goal": "Put the totals into a sheet", "steps": ["Enter them", "Save the sheet"], "apps": ["LibreOffice Calc"]}`)
	do(clickAt(calcCell))
	do(`type {"text": "12.5\t7\t1250\n3\t4\t5\n"}`)
	do(clickAt(calcFileMenu))
	do(clickAt(calcSaveAs))
	xtest.Eventually(t, "the dialog", func() bool { return strings.HasPrefix(s.desk.Focused().Title, "Save") })
	do(`key {"text": "ctrl+a"}`)
	do(`type {"text": "` + file + `"}`)
	do(`key {"text": "Return"}`)
	xtest.Eventually(t, "the saved sheet", func() bool { return figuresIn(file) == "12.5 7 1250 3 4 5" })
	return a.cards
}

// playOnHost plays a script in the terminal with a yes to every card, and returns the cards.
func playOnHost(t *testing.T, desk *xtest.Desktop, calls ...string) (p *program, cards []string) {
	p = newProgram(t, desk.Env())
	p.do(strings.Repeat("y\n", 30), 0, "run", "--on", "host", "--host-consent", "--confirm", "terminal", "--script", p.browserScript(calls...))
	for _, e := range p.entries(agent.EntryResult) {
		if e.Result.IsError {
			t.Errorf("step %d: %.400s", e.Step, e.Result.Text)
		}
	}
	cards = (&attended{seat: &seat{program: p}}).answers()
	for i, card := range cards {
		t.Logf("card %d, %s", i+1, card)
	}
	return p, cards
}

func TestJobInCalcNeedsNoScreenshotAndNoCoordinate(t *testing.T) {
	desk := xtest.Start(t, 1280, 800)
	home, isOn := desk.OneSession()
	file := filepath.Join(home, "totals.xlsx")
	p, _ := playOnHost(t, desk, totalsInCalc(file)...)
	xtest.Eventually(t, "the saved sheet", func() bool { return figuresIn(file) == "12.5 7 1250 SUM(B2:B4) 1269.5" })
	if isOn() {
		t.Error("accessibility was left on")
	}

	s := seatAt(t, desk)
	s.program = p
	desk.Activate(desk.Await("totals.xlsx"))
	s.user.Press("ctrl+q")
	xtest.Eventually(t, "Calc's end", func() bool { return len(desk.Windows()) == 0 })
	s.saveInWindow("Totals")
	file = filepath.Join(home, "other.xlsx")
	s.do(strings.Repeat("y\n", 9), 0, "tasks", "run", "Totals", "B2=1\n2\n3", "Name="+file, "--host-consent", "--confirm", "terminal")
	xtest.Eventually(t, "the other sheet", func() bool { return figuresIn(file) == "1 2 3 SUM(B2:B4) 6" })
}

func TestJobInThunarNeedsNoScreenshotAndNoCoordinateAndIsReplayed(t *testing.T) {
	desk := xtest.Start(t, 1280, 800)
	home, _ := desk.OneSession()
	folder := filepath.Join(home, "Papers")
	prepare := func() {
		must(t, errors.Join(os.RemoveAll(filepath.Join(folder, "Bills")), os.MkdirAll(folder, 0o700)))
		for _, name := range []string{"gas.txt", "poem.txt", "rent.txt"} {
			must(t, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
		}
	}
	isDone := func() bool {
		found, _ := fs.Glob(os.DirFS(folder), "*/*")
		rent, _ := os.ReadFile(filepath.Join(folder, "Bills", "rent-2026.txt"))
		return slices.Equal(found, []string{"Bills/gas.txt", "Bills/rent-2026.txt"}) && string(rent) == "rent.txt"
	}
	prepare()
	desk.Launch("thunar", folder)
	desk.Activate(desk.Await("Papers"))
	move := func(name string) string {
		return byName("left_click_drag", "cell Bills", `{}`) + fmt.Sprintf(`, "find_start": {"role": "cell", "name": %q}`, name)
	}
	p, cards := playOnHost(t, desk,
		plainCall("propose_plan", `{"goal": "File gas.txt and rent.txt under Bills", "apps": ["Thunar"],
			"steps": ["Make the folder Bills", "Move gas.txt and rent.txt there", "Rename rent.txt to rent-2026.txt"]}`),
		byName("left_click", "menu View", `{}`), byName("left_click", "menuitem List View", `{}`),
		byName("left_click", "menu File", `{}`), byName("left_click", "menuitem Create Folder...", `{}`),
		plainCall("computer_type", `{"text": "Bills"}`), byName("left_click", "button Create", `{}`),
		move("gas.txt"), move("rent.txt"), byName("double_click", "cell Bills", `{}`),
		byName("right_click", "cell rent.txt", `{}`), byName("left_click", "menuitem Rename...", `{}`),
		plainCall("computer_type", `{"text": "rent-2026"}`), byName("left_click", "button Rename", `{}`),
		byName("left_click", "button Back", `{}`))
	xtest.Eventually(t, "the moved files", isDone)
	if len(cards) > 3 {
		t.Errorf("the job took the cards %q", cards)
	}

	prepare()
	p.do("", 0, "runs", "replay", "last", "--confirm", "off", "--host-consent")
	xtest.Eventually(t, "the files, moved again", isDone)
}

// saveInWindow saves the only run as a task from History, and deletes its record.
func (s *seat) saveInWindow(name string) {
	s.openWindow(2)
	xtest.Eventually(s.t, "the run in the list", func() bool {
		return !boundsOf(s.desk.Screenshot(), s.desk.Await("Chaperone").Area, near(color.RGBA{R: 0x15, G: 0x38, B: 0x2a}, 2)).Empty()
	})
	s.user.Press("Return Return")
	area := s.desk.Await("Chaperone").Area
	xtest.Eventually(s.t, "the review", func() bool {
		_, hasDelete := lowestPatch(s.desk.Screenshot(), area, danger)
		return hasDelete
	})
	s.user.Click(image.Pt(area.Max.X-270, area.Min.Y+28))
	s.button(false, primary)
	s.user.Type(name)
	s.user.Press("Return")
	xtest.Eventually(s.t, "the task", func() bool { return strings.Contains(s.do("", 0, "tasks", "list"), name) })
	must(s.t, s.cmd.Process.Signal(os.Interrupt))
	<-s.exited
	s.do("", 0, "runs", "delete", "last")
}

func TestJobInAWikiIsSavedRunWithOtherValuesAndRepaired(t *testing.T) {
	wiki, s := browsertest.StartWiki(t), seatAt(t, xtest.Start(t, 1280, 800))
	s.wide = true
	wiki.SetPage("totals", "None yet.")
	s.write("config.yaml", browserSettings(t, "", wiki.Host))
	s.do("", 0, "run", "Correct the total", "--confirm", "off", "--script", s.browserScript(
		plainCall("browser_navigate", fmt.Sprintf(`{"url": %q}`, wiki.URL("totals"))), `"tool": "browser_left_click", "find": {"name": "Edit this page"}`,
		`"tool": "browser_form_input", "find": {"role": "textbox", "name": ""}, "args": {"value": "The total is 1843."}`, clickButton("Save")))
	save := s.lastRun().Steps[3].Target.Path[0]
	s.saveInWindow("Total")

	s.do("", 0, "tasks", "run", "Total", "Text=The total is 7.", "--confirm", "off")
	if s.do("", 0, "runs", "delete", "last"); wiki.Page("totals") != "The total is 7." {
		t.Fatalf("the page is %q", wiki.Page("totals"))
	}

	wiki.RenameSave("Publish")
	s.runFirstTask("The total is 12.")
	s.approve()
	if s.repairAt(save, "Publish"); wiki.Page("totals") != "The total is 12." {
		t.Fatalf("the page is %q", wiki.Page("totals"))
	}
	if s.do("", 0, "tasks", "run", "Total", "--confirm", "off"); wiki.Page("totals") != "The total is 1843." {
		t.Errorf("the page is %q", wiki.Page("totals"))
	}
}
