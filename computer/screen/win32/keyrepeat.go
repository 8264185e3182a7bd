package win32

// repeatGap is longer, in milliseconds, than Windows waits before it repeats a key.
const repeatGap = 1500

// keyRepeats tells a new press of a key from the repeat of a held one. It goes by
// the time too, since a release is not reported while the screen is locked.
type keyRepeats map[key]uint32

// isNew notes that a key went down or up, at a time in milliseconds.
func (p keyRepeats) isNew(code key, down bool, time uint32) bool {
	last, held := p[code]
	if !down {
		delete(p, code)
		return false
	}
	p[code] = time
	return !held || int32(time-last) > repeatGap
}
