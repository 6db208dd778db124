package main

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
)

const vocabulary = 30_000

// dice make up one thing. They depend only on its kind and number, so an install is the same in whatever order it is filled.
type dice struct{ *rand.Rand }

func diceFor(kind string, number int) dice {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(kind))
	return dice{rand.New(rand.NewPCG(hash.Sum64(), uint64(number)))}
}

// skewed returns a number below n, the low ones more often.
func (d dice) skewed(n int) int { return d.IntN(1 + d.IntN(n)) }

// about returns a size with a long tail and that median.
func (d dice) about(median int) int {
	return max(1, int(float64(median)*math.Exp(0.7*d.NormFloat64())))
}

// word draws with Zipf's frequencies.
func (d dice) word() string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	const syllables = len(consonants) * len(vowels)
	var word []byte
	for rank := syllables + int(math.Pow(vocabulary, d.Float64())); rank > 0; rank /= syllables {
		word = append(word, consonants[rank%syllables/len(vowels)], vowels[rank%len(vowels)])
	}
	return string(word)
}

func (d dice) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = d.word()
	}
	return strings.Join(words, " ")
}

// markdown returns sections of about a passage each.
func (d dice) markdown(sections int) string {
	var text strings.Builder
	for range sections {
		fmt.Fprintf(&text, "## %s\n\n%s.\n\n", d.words(3), d.words(d.about(120)))
	}
	return text.String()
}
