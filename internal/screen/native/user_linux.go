package native

func watchUser(func()) (func(), error) { return func() {}, nil }
