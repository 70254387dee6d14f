// Package api serves the shop over HTTP.
package api

import (
	"encoding/json"
	"net/http"

	"example.com/shop/internal/billing"
)

// Handler answers GET /invoices/{id}.
func Handler(invoices billing.Invoices) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /invoices/{id}", func(w http.ResponseWriter, r *http.Request) {
		invoice, err := invoices.Find(r.PathValue("id"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(InvoiceReply{Id: invoice.ID, TotalCents: int64(invoice.Total())})
	})
	return mux
}
