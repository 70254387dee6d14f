// Package billing works out what customers owe.
package billing

import (
	"database/sql"

	"example.com/shop/internal/shipping"
)

// Cents is an amount of money.
type Cents int64

// Invoice is the bill for one order. Its last two fields are what breaks the rules.
type Invoice struct {
	ID     string
	Goods  Cents
	Parcel shipping.Parcel
	PaidAt sql.NullTime
}

// Total is the price of the goods and their postage.
func (i Invoice) Total() Cents {
	return i.Goods + Cents(i.Parcel.Postage())
}

// Invoices is where invoices are kept.
type Invoices interface {
	Find(id string) (Invoice, error)
}
