package wayland

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"chaperone/computer/screen"
)

const (
	launcher = "gst-launch-1.0"
	packages = "gstreamer1.0-tools, gstreamer1.0-plugins-base and gstreamer1.0-pipewire"

	// pipeline reads a stream from descriptor 3, and writes its newest frame to
	// descriptor 4. The launcher prints the frames' size.
	pipeline = "-v pipewiresrc fd=3 path=%d ! video/x-raw ! queue leaky=downstream max-size-buffers=1 ! " +
		"videoconvert ! video/x-raw,format=RGBA ! fdsink fd=4 sync=false"
	maxSide = 16384
)

var sizeLine = regexp.MustCompile(`GstFdSink.*caps = .*\bwidth=\(int\)(\d+).*\bheight=\(int\)(\d+)`)

// A videoStream holds the newest frame of a stream, which sends one whenever the
// monitor changes.
type videoStream struct {
	cmd     *exec.Cmd
	readers sync.WaitGroup

	mu      sync.Mutex
	frame   *image.RGBA
	arrived time.Time
	failure error
}

func checkLauncher() error {
	if _, err := exec.LookPath(launcher); err != nil {
		return fmt.Errorf("on this Wayland desktop, Chaperone sees your screen through GStreamer; install %s, or %s", packages, instead)
	}
	return nil
}

func streamCommand(stream uint32) *exec.Cmd {
	cmd := exec.Command(launcher, strings.Fields(fmt.Sprintf(pipeline, stream))...)
	cmd.Env = slices.DeleteFunc(os.Environ(), screen.IsCredential)
	return cmd
}

// startStream returns once there is a frame.
func startStream(ctx context.Context, p *portal) (*videoStream, error) {
	remote, err := p.remote()
	if err != nil {
		return nil, err
	}
	defer remote.Close()
	frames, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &videoStream{cmd: streamCommand(p.stream)}
	c.cmd.ExtraFiles = []*os.File{remote, sink}
	log, err := c.cmd.StdoutPipe()
	if c.cmd.Stderr = c.cmd.Stdout; err == nil {
		err = c.cmd.Start()
	}
	if _ = sink.Close(); err != nil {
		_ = frames.Close()
		return nil, err
	}
	c.readers.Go(func() { c.readLog(log, frames) })

	screen.Poll(ctx, portalTimeout, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.frame != nil || c.failure != nil
	})
	if _, err := c.capture(image.Rectangle{}); err != nil {
		c.close()
		return nil, errors.Join(ctx.Err(), err)
	}
	return c, nil
}

// readLog reads frames of the first size that it sees, and fails on another.
func (c *videoStream) readLog(log io.Reader, frames *os.File) {
	defer frames.Close()
	var size image.Point
	problem := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		now, ok := sizeIn(lines.Text())
		switch {
		case problem == "" && (strings.HasPrefix(lines.Text(), "ERROR") || strings.HasPrefix(lines.Text(), "WARNING")):
			problem = " (" + lines.Text() + ")"
		case !ok || now == size:
		case size != image.Point{}:
			c.fail(errors.New("the monitor's size has changed"))
		default:
			size = now
			c.readers.Go(func() { c.readFrames(frames, now) })
		}
	}
	c.fail(fmt.Errorf("the picture of your screen has ended%s; it needs %s", problem, packages))
}

func sizeIn(line string) (size image.Point, ok bool) {
	if found := sizeLine.FindStringSubmatch(line); found != nil {
		size.X, _ = strconv.Atoi(found[1])
		size.Y, _ = strconv.Atoi(found[2])
	}
	return size, size.In(image.Rect(1, 1, maxSide, maxSide))
}

func (c *videoStream) readFrames(frames io.Reader, size image.Point) {
	var next *image.RGBA
	for {
		if next == nil {
			next = image.NewRGBA(image.Rectangle{Max: size})
		}
		if _, err := io.ReadFull(frames, next.Pix); err != nil {
			return // The log says why.
		}
		c.mu.Lock()
		c.frame, next, c.arrived = next, c.frame, time.Now()
		c.mu.Unlock()
	}
}

func (c *videoStream) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failure = cmp.Or(c.failure, err)
}

// state returns the frames' bounds, and how long ago the last one came.
func (c *videoStream) state() (area image.Rectangle, still time.Duration, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.frame.Rect, time.Since(c.arrived), c.failure
}

func (c *videoStream) capture(area image.Rectangle) (*image.RGBA, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.failure != nil:
		return nil, c.failure
	case c.frame == nil:
		return nil, errors.New("the desktop sends no picture of your screen")
	}
	picture := blank(area)
	draw.Draw(picture, area, c.frame, area.Min, draw.Src)
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 { // In some streams that byte is only padding.
		picture.Pix[alpha] = 0xff
	}
	return picture, nil
}

func blank(area image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	return picture
}

func (c *videoStream) close() {
	_ = c.cmd.Process.Kill()
	c.readers.Wait()
	_ = c.cmd.Wait()
}
