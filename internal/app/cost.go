package app

import (
	"fmt"

	"chaperone/agent"
	"chaperone/agent/model"
)

// Priced reports whether the session's runs cost money.
func (s *Session) Priced() bool {
	_, served := s.model.(*provider)
	price, _ := s.Settings.ModelPrice()
	return served && !price.Free()
}

func (s *Session) limitCost(cfg *agent.Config) {
	if !s.Priced() {
		return
	}
	price, known := s.Settings.ModelPrice()
	cfg.MaxCost, cfg.CostErrsHigh = s.Settings.Limits.MaxCost, !known
	cfg.Cost = func(u model.Usage) float64 { return price.Of(u.Input, u.CacheWrite, u.CacheRead, u.Output) }
}

func (s *Session) noteUnknownPrice() {
	if price, known := s.Settings.ModelPrice(); !known && s.Settings.Limits.MaxCost > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The price of %s is not known, so its cost is estimated high, at $%g for a million tokens in "+
			"and $%g out. You can give its real price in the settings.", s.Settings.Model.Name, price.Input, price.Output))
	}
}
