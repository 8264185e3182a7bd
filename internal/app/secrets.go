package app

import (
	"errors"
	"slices"
	"strings"

	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/store"
)

func secretFile() (store.List[consent.Secret], error) {
	home, err := config.FindHome()
	return store.List[consent.Secret](home.Secrets), err
}

// accountOf names the keyring entry. It holds the places, so that an edit of
// the file cannot send a value somewhere new.
func accountOf(s consent.Secret) string {
	return "secret " + s.Name + " for sites [" + strings.Join(s.Sites, " ") + "] and applications [" + strings.Join(s.Apps, ", ") + "]"
}

// Secrets returns the stored secrets, without their values.
func Secrets() ([]consent.Secret, error) {
	file, err := secretFile()
	if err != nil {
		return nil, err
	}
	return file.Load()
}

// SaveSecret stores a secret, in place of one of the same name. It can block
// while the keyring asks to be unlocked.
func SaveSecret(secret consent.Secret) error {
	secret, err := secret.Clean()
	if err == nil {
		err = secret.CheckValue()
	}
	if err != nil {
		return &UsageError{err}
	}
	old, err := replaceSecret(secret.Name, func(*consent.Secret) ([]consent.Secret, error) {
		return []consent.Secret{secret}, config.SaveSecret(accountOf(secret), secret.Value)
	})
	if err == nil && old != nil && accountOf(*old) != accountOf(secret) {
		err = config.DeleteSecret(accountOf(*old))
	}
	return err
}

// DeleteSecret removes a secret and its value.
func DeleteSecret(name string) error {
	old, err := replaceSecret(name, func(old *consent.Secret) ([]consent.Secret, error) {
		if old == nil {
			return nil, Usagef("there is no secret named %q; `chaperone secrets list` shows them", name)
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	return config.DeleteSecret(accountOf(*old))
}

func replaceSecret(name string, with func(old *consent.Secret) ([]consent.Secret, error)) (old *consent.Secret, err error) {
	file, err := secretFile()
	if err != nil {
		return nil, err
	}
	err = file.Update(func(all []consent.Secret) ([]consent.Secret, error) {
		if i := slices.IndexFunc(all, func(s consent.Secret) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
			old = new(all[i])
			all = slices.Delete(all, i, i+1)
		}
		added, err := with(old)
		return append(all, added...), err
	})
	return old, err
}

// loadStored reads the secrets, and notes what of the user's files cannot be used.
func (s *Session) loadStored() error {
	if s.Options.Demo {
		return nil
	}
	if _, _, err := Grants(); err != nil {
		s.Notes = append(s.Notes, "Your saved grants are not used: "+err.Error()+".")
	}
	s.Notes = append(s.Notes, s.loadSecrets()...)
	return nil
}

func (s *Session) loadSecrets() (notes []string) {
	var err error
	if s.secrets, err = Secrets(); err != nil {
		notes = append(notes, "Your secrets are neither typed nor hidden: "+err.Error()+".")
	}
	var locked error
	for i, secret := range s.secrets {
		if err = locked; err == nil {
			s.secrets[i].Value, err = config.LoadSecret(accountOf(secret))
		}
		if err != nil {
			notes = append(notes, "The secret "+secret.Name+" is neither typed nor hidden, as the keyring did not give it ("+err.Error()+").")
		}
		if !errors.Is(err, config.ErrNoSecret) {
			locked = err // one refusal to unlock goes for them all
		}
	}
	return notes
}
