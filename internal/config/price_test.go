package config

import "testing"

func TestDefaultModelHasAPriceAndOthersAreNotGuessed(t *testing.T) {
	if price, ok := PriceOf(Default().Model.Name); !ok || price.Output <= 0 {
		t.Errorf("the default model costs %+v, so the cost limit would not hold", price)
	}
	if price, ok := PriceOf(Default().Model.Name + "-next"); ok {
		t.Errorf("an unknown model costs %+v", price)
	}
}
