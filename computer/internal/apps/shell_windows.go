package apps

import (
	"errors"

	"github.com/go-ole/go-ole"
	"github.com/go-ole/go-ole/oleutil"
)

func createObject(name string) (*ole.IDispatch, error) {
	unknown, err := oleutil.CreateObject(name)
	if err != nil {
		return nil, err
	}
	defer unknown.Release()
	return unknown.QueryInterface(ole.IID_IDispatch)
}

// object takes the result of a method that returns one. The caller releases it.
func object(result *ole.VARIANT, err error) (*ole.IDispatch, error) {
	if err != nil {
		return nil, err
	} else if result.ToIDispatch() == nil {
		return nil, errors.Join(errors.New("the shell has no such object"), result.Clear())
	}
	return result.ToIDispatch(), nil
}

// textOf returns "" for a property that cannot be read.
func textOf(from *ole.IDispatch, property string) string {
	value, err := oleutil.GetProperty(from, property)
	if err != nil {
		return ""
	}
	defer value.Clear() //nolint:errcheck // At worst it leaks.
	return value.ToString()
}

// eachInFolder visits what the shell shows in a folder, which need not be one on a disk.
func eachInFolder(name string, visit func(item *ole.IDispatch)) {
	shell, err := createObject("Shell.Application")
	if err != nil {
		return
	}
	defer shell.Release()
	folder, err := object(oleutil.CallMethod(shell, "NameSpace", name))
	if err != nil {
		return
	}
	defer folder.Release()
	items, err := object(oleutil.CallMethod(folder, "Items"))
	if err != nil {
		return
	}
	defer items.Release()
	count, err := oleutil.GetProperty(items, "Count")
	for i := int32(0); err == nil && i < int32(count.Val); i++ {
		if item, err := object(oleutil.CallMethod(items, "Item", i)); err == nil {
			visit(item)
			item.Release()
		}
	}
}
