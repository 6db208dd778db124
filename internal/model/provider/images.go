package provider

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/gif"  // for its size
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise
	"net/http"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/model"
)

// The strictest of the providers' limits. An image that broke one would fail every later step of its conversation.
const (
	maxImages     = 20 // Past it, Anthropic takes only small ones.
	maxImageBytes = 5 << 20
	maxAllImages  = 16 << 20 // Gemini takes requests of 20 MB.
	maxImageSide  = 8000
)

// isPastPatches reports whether OpenAI refuses an image of this size: its latest models do not scale one down.
func isPastPatches(size image.Config) bool {
	const side, most = 32, 30_000
	return ((size.Width+side-1)/side)*((size.Height+side-1)/side) > most
}

func isImage(p model.Part) bool { return p.Kind == model.Image }

func dataURL(p model.Part) string { return "data:" + p.MediaType + ";base64," + p.Data }

// admitImages puts a note in the place of each image that the model would refuse. The latest have the first claim.
func (d *driver) admitImages(messages []model.Message) {
	count, size := 0, 0
	var admit func([]model.Part)
	admit = func(parts []model.Part) {
		for i, p := range slices.Backward(parts) {
			if admit(p.Content); !isImage(p) {
				continue
			}
			problem := "there are too many later ones"
			if !d.TakesImages {
				problem = "this model takes no images"
			} else if len(p.Data) > maxImageBytes {
				problem = "it is too large"
			} else if count < maxImages && size+len(p.Data) <= maxAllImages {
				parts[i], problem = d.inspect(p)
			}
			if problem != "" {
				parts[i] = note("(An image is left out: " + problem + ".)")
			} else {
				count, size = count+1, size+len(p.Data)
			}
		}
	}
	for _, m := range slices.Backward(messages) {
		admit(m.Parts)
	}
}

// inspect gives an image the media type that it really has: providers refuse one that is mislabelled.
func (d *driver) inspect(p model.Part) (_ model.Part, problem string) {
	data, err := base64.StdEncoding.DecodeString(p.Data)
	if err != nil {
		return p, "it cannot be read"
	} else if base64.StdEncoding.EncodedLen(len(data)) != len(p.Data) { // It has line breaks.
		p.Data = base64.StdEncoding.EncodeToString(data)
	}
	switch p.MediaType = http.DetectContentType(data); {
	case p.MediaType == "image/webp": // The standard library cannot read its size.
		return p, ""
	case p.MediaType != "image/png" && p.MediaType != "image/jpeg" && (p.MediaType != "image/gif" || d.Provider != model.Anthropic):
		// Gemini takes no GIF, and OpenAI none that is animated.
		return p, "this model does not take its format"
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil {
		return p, "it cannot be read"
	} else if max(size.Width, size.Height) > maxImageSide || d.Provider == model.OpenAI && isPastPatches(size) {
		return p, "it is too large"
	}
	return p, ""
}
