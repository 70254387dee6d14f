package billing

import "testing"

func TestTotalIncludesPostage(t *testing.T) {
	if total := (Invoice{Goods: 1000}).Total(); total != 1400 {
		t.Fatalf("total is %d", total)
	}
}
