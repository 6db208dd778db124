package company

// Refusal is why a sign-in failed. It is a code, so that it can cross a redirect and be translated.
type Refusal string

// The refusals.
const (
	Expired     Refusal = "expired"     // unknown, spent, too old or from another browser
	TooMany     Refusal = "too_many"    // too many sign-ins from the client's address have failed
	Unreachable Refusal = "unreachable" // discovery, the token endpoint or user info did not answer
	Denied      Refusal = "denied"      // the provider sent an error in place of a code
	BadClient   Refusal = "bad_client"  // the token endpoint refused the code or the client
	BadToken    Refusal = "bad_token"   // the answer is not from this provider, for this client and this attempt
	Unverified  Refusal = "unverified"  // a newcomer has no verified address
	NoAccess    Refusal = "no_access"   // nothing admits this newcomer
	Removed     Refusal = "removed"     // they were removed or deactivated
	Taken       Refusal = "taken"       // the member or the subject is linked to another
	LinkFirst   Refusal = "link_first"  // the member has something to lose, and can sign in to link
	WasReset    Refusal = "was_reset"   // an admin's link set the member's password, which they must show that they know
	OwnerKept   Refusal = "owner_kept"  // the provider may not sign in this owner
)

func (r Refusal) Error() string { return "single sign-on was refused: " + string(r) }
