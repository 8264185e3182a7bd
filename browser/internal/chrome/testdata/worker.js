const query = new URLSearchParams(location.search);
if (query.get('target').endsWith('websocket')) {
  new WebSocket(query.get('socket'));
} else {
  const sent = fetch(query.get('target'), {mode: 'no-cors'});
  addEventListener('install', event => event.waitUntil(sent));
}
