package oauth

import "context"

// OfferOf returns the offer of the provider that a person has named, for a resource that cannot publish one, such as a mail server.
// confirmed is an issuer that the metadata may claim in place of the named one.
func (n *Network) OfferOf(ctx context.Context, issuer, confirmed, resource string) (Offer, error) {
	provider, err := n.provider(ctx, issuer, confirmed)
	return Offer{Provider: provider, Listed: issuer, Resource: resource}, err
}
