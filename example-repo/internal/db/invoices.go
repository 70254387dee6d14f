// Package db keeps the shop's data in PostgreSQL.
package db

import (
	"database/sql"

	"example.com/shop/internal/billing"
)

// Invoices implements billing.Invoices.
type Invoices struct {
	DB *sql.DB
}

// Find loads one invoice.
func (s Invoices) Find(id string) (billing.Invoice, error) {
	invoice := billing.Invoice{ID: id}
	row := s.DB.QueryRow("SELECT goods, grams, paid_at FROM invoices WHERE id = $1", id)
	err := row.Scan(&invoice.Goods, &invoice.Parcel.Grams, &invoice.PaidAt)
	return invoice, err
}
