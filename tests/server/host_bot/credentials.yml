rest:

kiosk.Kiosk:

socketio:
  bot_message_evt: shop_uttered

import_probe.ImportProbe:
