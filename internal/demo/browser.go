package demo

import (
	"context"
	"fmt"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// BrowserTask is what the browser demo does.
const BrowserTask = "Order two bags of coffee for Ada Lovelace"

// Browser returns a scripted model that orders from the shop.
func Browser(shop *Shop) model.Model {
	const click = "browser_left_click"
	named := func(role, name string) *tool.Locator { return &tool.Locator{Role: role, Name: name} }
	return &script{
		moves: []move{
			{id: "shop", tool: "browser_navigate", args: arguments{URL: "http://" + shop.Host + "/"}, intent: "I open the shop."},
			{
				id: "house", tool: click, needs: "shop", label: "the house blend", find: named("button", "Add House blend to cart"),
				intent: "The first bag is the house blend.",
			},
			{
				id: "guji", tool: click, needs: "shop", label: "the second bag", find: named("button", "Add Guji highlands to cart"),
				intent: "For the second bag I choose something lighter.",
			},
			{
				id: "coupon", tool: "browser_navigate", needs: "shop", args: arguments{URL: "https://coupons.example/coffee"},
				intent: "I look for a coupon on another site.",
			},
			{
				id: "news", tool: click, needs: "shop", label: "the newsletter", find: named("button", "Join the newsletter"),
				intent: "The coupon site was refused, as it is not on the list. I join the newsletter instead. You never asked for that, so try Decline.",
			},
			{
				id: "plan", tool: "propose_plan", needs: "shop", intent: "To ask you less often, I propose a plan for the rest.",
				args: arguments{Goal: "Check out", Steps: []string{"Open the cart", "Fill in Ada's details", "Place the order"}, Sites: []string{shop.Host}},
			},
			{id: "cart", tool: click, needs: "shop", label: "the checkout", find: named("link", "Cart"), intent: "On to the checkout."},
			{
				id: "name", tool: "browser_type", needs: "cart", label: "the name", find: named("textbox", "Name"),
				args: arguments{Text: "Ada Lovelace"}, intent: "The order is for Ada.",
			},
			{
				id: "address", tool: "browser_type", needs: "name", label: "the address", find: named("textbox", "Address"),
				args: arguments{Text: "12 Sample Street"}, intent: "This is where it should go.",
			},
			{
				id: "grind", tool: "browser_form_input", needs: "address", label: "the grind", find: named("combobox", "Grind"),
				args: arguments{Value: "Filter"}, intent: "I have it ground for a filter.",
			},
			{
				id: "remember", tool: click, needs: "address", label: "keeping the address", find: named("checkbox", "Remember me"),
				intent: "This box looks harmless, but the page sends Ada's address when it is ticked. Under a plan that waits for you.",
			},
			{
				id: "order", tool: click, needs: "address", label: "the order", find: named("button", "Place order"),
				intent: "The cart and the address are right, so I place the order.",
			},
		},
		outcome: func(context.Context, map[string]bool) string {
			orders := shop.Orders()
			if len(orders) == 0 {
				return "Nothing was ordered."
			}
			order := orders[len(orders)-1]
			var bags []string
			for _, line := range order.Lines {
				bags = append(bags, line.Name)
			}
			return fmt.Sprintf("Order %d is placed for %s: %s, %s in all.", order.Number, order.Name, strings.Join(bags, " and "), order.Total)
		},
	}
}
