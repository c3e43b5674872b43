package client

import "strings"

// URL is the server's, without /graphql.
func (c *Client) URL() string { return strings.TrimSuffix(c.endpoint.String(), "/graphql") }
