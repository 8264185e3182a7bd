Name: chaperone
Version: @VERSION@
Release: 1
Summary: Supervise an AI agent, and approve each action
License: MIT
# rpmbuild finds the libraries that are linked. These are loaded at run time.
Requires: libEGL.so.1()(64bit), libGL.so.1()(64bit), libX11.so.6()(64bit), libXcursor.so.1()(64bit), libXi.so.6()(64bit)
Requires: libXinerama.so.1()(64bit), libXrandr.so.2()(64bit), libXxf86vm.so.1()(64bit), libxkbcommon.so.0()(64bit)
Requires: libwayland-client.so.0()(64bit), libwayland-cursor.so.0()(64bit), libwayland-egl.so.1()(64bit)
Requires: ca-certificates, (chromium or google-chrome-stable or microsoft-edge-stable)
Recommends: at-spi2-core, bubblewrap, dbus-daemon, gstreamer1, gstreamer1-plugins-base, libdecor, openbox, pipewire-gstreamer, xdg-utils, xorg-x11-server-Xvfb

%global __os_install_post %{nil}
%global _build_id_links none

%description
Chaperone supervises an AI agent in a browser or on your own screen. It asks
for consent first, shows the latest screenshot with the next action marked on
it, and does nothing until you press Approve.

%install
cp -a '%{tree}/usr' '%{buildroot}/'

%files
/usr/bin/chaperone
/usr/share/applications/*
/usr/share/gnome-shell/extensions/*
/usr/share/icons/hicolor/*/apps/*
/usr/share/metainfo/*
%license /usr/share/doc/chaperone
