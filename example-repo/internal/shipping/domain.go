// Package shipping gets goods to customers.
package shipping

// Parcel is one thing to send.
type Parcel struct {
	Grams int64
}

// Postage is in cents: a base price, and more for each started kilogram.
func (p Parcel) Postage() int64 {
	return 400 + 150*((p.Grams+999)/1000)
}
