package api

import (
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/shop/internal/billing"
)

type oneInvoice struct{}

func (oneInvoice) Find(id string) (billing.Invoice, error) {
	return billing.Invoice{ID: id, Goods: 100}, nil
}

func TestInvoiceShowsItsTotal(t *testing.T) {
	reply := httptest.NewRecorder()
	Handler(oneInvoice{}).ServeHTTP(reply, httptest.NewRequest("GET", "/invoices/7", nil))
	if !strings.Contains(reply.Body.String(), `"total_cents":500`) {
		t.Fatal(reply.Body.String())
	}
}
