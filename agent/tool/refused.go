package tool

// DefaultRefusedKeys returns the chords that close a window or delete a file,
// which a desktop refuses unless the user says otherwise.
func DefaultRefusedKeys() []Chord {
	return []Chord{{"alt", "f4"}, {"ctrl", "w"}, {"ctrl", "q"}, {"super", "w"}, {"super", "q"}, {"delete"}, {"shift", "delete"}}
}
