package shipping

import "testing"

func TestPostageCountsStartedKilograms(t *testing.T) {
	if postage := (Parcel{Grams: 1001}).Postage(); postage != 700 {
		t.Fatalf("postage is %d", postage)
	}
}
