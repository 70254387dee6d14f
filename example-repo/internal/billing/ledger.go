package billing

import "example.com/shop/internal/shipping"

// Ledger holds the balance of each account.
type Ledger map[string]Cents

// BookPostage records what a parcel cost to send.
func (l Ledger) BookPostage(parcel shipping.Parcel) {
	l["postage"] += Cents(parcel.Postage())
}
