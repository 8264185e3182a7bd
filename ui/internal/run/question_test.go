package run

import (
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
)

func TestCardIgnoresAnswersUntilItHasBeenOnScreenFor400ms(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	synctest.Test(t, func(t *testing.T) {
		run, err := agent.Start(t.Context(), agent.Config{Consent: &agent.Terms{}})
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		synctest.Wait()
		request, _ := run.Pending()

		queue := make(chan func(), 1)
		s := &Screen{Window: &kit.Window{Do: func(f func()) { queue <- f }}}
		s.conversation = &conversation{session: &app.Session{Options: app.Options{Desktop: tool.Host}}}
		s.conversation.ctl = &controller{screen: s, conversation: s.conversation, run: &app.Run{Run: run}}
		q := s.conversation.ctl.newQuestion(request)
		countsAfter := func(d time.Duration) bool {
			time.Sleep(d)
			synctest.Wait()
			if len(queue) > 0 {
				(<-queue)()
			}
			q.yes.Tapped(nil)
			q.answer(agent.Yes, 0)
			synctest.Wait()
			_, open := run.Pending()
			return !open
		}

		content := q.ctl.whenSettled(q.yes, q.settle)
		if countsAfter(time.Minute) {
			t.Fatal("a card that was never painted took an answer")
		}
		canvas := software.NewCanvas()
		canvas.SetContent(content)
		canvas.Capture()
		if countsAfter(399*time.Millisecond) || !countsAfter(time.Millisecond) {
			t.Fatal("the card should take its first answer at 400 ms")
		}
	})
}
