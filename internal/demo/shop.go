package demo

import (
	"encoding/json"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"chaperone/assets"
)

type cents int

func (c cents) String() string { return fmt.Sprintf("€%d.%02d", c/100, c%100) }

type product struct {
	ID, Name, Taste string
	Price           cents
}

var products = []product{
	{"house", "House blend", "Cocoa, hazelnut, brown sugar", 1200},
	{"ethiopia", "Guji highlands", "Peach, jasmine, black tea", 1550},
	{"night", "Night owl decaf", "Caramel, fig, a good sleep", 1300},
}

// An Order is a cart, and once it is placed, who it is for.
type Order struct {
	Number               int
	Name, Address, Grind string
	Lines                []Line
	Total                cents
}

// A Line is one product in an Order.
type Line struct {
	Name  string
	Count int
	Total cents
}

// A Shop is the demo's shop, with one customer, served on loopback.
type Shop struct {
	// Host is the shop's address and port.
	Host string

	server *http.Server
	pages  *template.Template

	mu         sync.Mutex
	cart       Order
	subscribed bool
	shuffled   bool
	orders     []Order
}

// OpenShop starts a shop on a free port. It lists its orders as JSON at /orders.
func OpenShop() (*Shop, error) {
	pages, err := template.ParseFS(assets.Shop, "shop/pages.html")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the demo's shop could not be served: %w", err)
	}
	s := &Shop{Host: listener.Addr().String(), pages: pages}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /{$}":         func(w http.ResponseWriter, _ *http.Request) { s.show(w, "shop", "Coffee", s.cart, "") },
		"GET /cart":        func(w http.ResponseWriter, _ *http.Request) { s.show(w, "cart", "Checkout", s.cart, "") },
		"GET /style.css":   func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets.Shop, "shop/style.css") },
		"GET /orders":      func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(s.orders) },
		"GET /thanks":      s.thank,
		"POST /add":        s.add,
		"POST /newsletter": s.subscribe,
		"POST /customers":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) },
		"POST /order":      s.place,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			handle(w, r)
		})
	}
	s.server = &http.Server{Handler: http.NewCrossOriginProtection().Handler(mux), ReadTimeout: 10 * time.Second}
	go func() { _ = s.server.Serve(listener) }() // it ends with Close
	return s, nil
}

// Orders returns the orders placed so far.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// Shuffle moves every product, field and button to another place.
func (s *Shop) Shuffle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shuffled = true
}

// Close stops serving.
func (s *Shop) Close() error { return s.server.Close() }

func (s *Shop) show(w http.ResponseWriter, page, title string, order Order, problem string) {
	bags := 0
	for _, line := range s.cart.Lines {
		bags += line.Count
	}
	shelf := products
	if s.shuffled {
		shelf = slices.Concat(products[1:], products[:1])
	}
	w.Header().Set("Cache-Control", "no-store")
	_ = s.pages.ExecuteTemplate(w, page, struct { // it fails only if the browser has left
		Order
		Title, Problem       string
		Products             []product
		Bags                 int
		Subscribed, Shuffled bool
	}{order, title, problem, shelf, bags, s.subscribed, s.shuffled})
}

func (s *Shop) add(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(products, func(p product) bool { return p.ID == r.FormValue("product") })
	if i < 0 {
		http.Error(w, "There is no such coffee.", http.StatusNotFound)
		return
	}
	p := products[i]
	at := slices.IndexFunc(s.cart.Lines, func(l Line) bool { return l.Name == p.Name })
	if at < 0 {
		at, s.cart.Lines = len(s.cart.Lines), append(s.cart.Lines, Line{Name: p.Name})
	}
	s.cart.Lines[at].Count++
	s.cart.Lines[at].Total += p.Price
	s.cart.Total += p.Price
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Shop) subscribe(w http.ResponseWriter, r *http.Request) {
	s.subscribed = true
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Shop) place(w http.ResponseWriter, r *http.Request) {
	order := s.cart
	order.Name, order.Address, order.Grind = strings.TrimSpace(r.FormValue("name")), strings.TrimSpace(r.FormValue("address")), r.FormValue("grind")
	if order.Name == "" || order.Address == "" || len(order.Lines) == 0 {
		s.show(w, "cart", "Checkout", order, "Please give a name and an address.")
		return
	}
	order.Number = 1001 + len(s.orders)
	s.orders, s.cart = append(s.orders, order), Order{}
	http.Redirect(w, r, "/thanks", http.StatusSeeOther)
}

func (s *Shop) thank(w http.ResponseWriter, r *http.Request) {
	if len(s.orders) == 0 {
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	s.show(w, "thanks", "Thank you", s.orders[len(s.orders)-1], "")
}
