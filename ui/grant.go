package ui

import (
	"fyne.io/fyne/v2"

	"chaperone/consent"
	"chaperone/ui/internal/kit"
)

// grantChoice offers the grant that can go with the question's yes, if there is one.
func (v *runView) grantChoice(q *question) fyne.CanvasObject {
	offer, ok := consent.GrantOffer(q.request)
	if !ok {
		return kit.Layers()
	}
	font, more := kit.Font{Size: 13}, kit.Layers()
	label := kit.Wrapped("Allow "+offer.Scope()+" for this run", font)
	changed := func() {
		if offer.Always {
			label.Set("Allow " + offer.Scope() + " from now on")
		} else {
			label.Set("Allow " + offer.Scope() + " for this run")
		}
		v.job.run.Extend(q.request.ID)
		kit.Relayout(v.root)
	}
	return kit.Row(8, kit.Grow(1, kit.Check(label, func(on bool) {
		q.grant, offer.Always = nil, false
		kit.Fill(more)
		if on {
			q.grant = &offer
		}
		if on && !v.job.talk.session.Options.Demo {
			kit.Fill(more, kit.Check(kit.Label("Always", font), func(always bool) {
				offer.Always = always
				changed()
			}))
		}
		changed()
	})), more)
}

// listGrant adds a grant to the activity, where it can be revoked.
func (j *job) listGrant(g consent.Grant) {
	run, story := j.run, &j.talk.story
	story.offer("Rule", "Allowed: "+g.String()+".", &offer{label: "Revoke", lasting: g.Always, take: func() {
		go func() {
			text := "Revoked: " + g.Scope() + "."
			if err := run.Grants.Revoke(g); err != nil {
				text = "The grant has ended for this run, but is still saved: " + err.Error()
			}
			j.tell("Rule", text)
		}()
	}})
}

// OffList implements app.Front.
func (j *job) OffList(site string) {
	j.do(func() {
		if j.run == nil || j.ending != nil {
			return
		}
		run, story := j.run, &j.talk.story
		allow := &offer{label: "Allow for this run", take: func() { run.AllowSite(site) }}
		story.offList = append(story.offList, line{"Site", site + " is not on your list.", allow})
		if j.status.TakenOver { // no result will tell of it
			story.offerSites()
			j.update()
		}
	})
}

// tell adds a line to the activity, from any goroutine.
func (j *job) tell(who, text string) {
	j.shell.do(func() {
		j.talk.story.say(who, text)
		if now := j.talk.job; j.shell.talk == j.talk && now.view != nil {
			now.view.update()
		}
	})
}
