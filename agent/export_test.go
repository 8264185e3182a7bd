package agent

// Record lets a test record an entry that no run would make.
func (r *Run) Record(e Entry) error { return r.record(e) }
