<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.chaperone.Chaperone</id>
  <name>Chaperone</name>
  <summary>Watch an AI agent work, and approve each action</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Chaperone supervises an AI agent in a browser or on your own screen. It asks for consent first, shows the latest
      screenshot with the next action marked on it, and does nothing until you press Approve.
    </p>
  </description>
  <launchable type="desktop-id">app.chaperone.Chaperone.desktop</launchable>
  <provides>
    <binary>chaperone</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
