package slack

import _ "embed" // for the manifest

// Manifest describes a Slack app that has all that a channel needs, and no more.
//
//go:embed manifest.json
var Manifest string
