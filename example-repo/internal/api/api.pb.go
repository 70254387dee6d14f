// Code generated from api.proto. DO NOT EDIT.

package api

type InvoiceReply struct {
	Id         string `json:"id"`
	TotalCents int64  `json:"total_cents"`
}
