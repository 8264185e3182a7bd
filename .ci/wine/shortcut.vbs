' Puts "My note" in the Start menu. It opens note.txt, in the folder that is given.
Set link = CreateObject("WScript.Shell").CreateShortcut("C:\ProgramData\Microsoft\Windows\Start Menu\Programs\My note.lnk")
link.TargetPath = "C:\windows\notepad.exe"
link.Arguments = "note.txt"
link.WorkingDirectory = WScript.Arguments(0)
link.Save
