
// Added to the simulator's page by page.py. The simulator fetches each emoji as a message needs it, which is slow, and
// fails if the message has changed meanwhile. So the bot's own come with the page.
const ourPictures = Object.fromEntries(Object.entries($PICTURES).map(([name, base64]) => {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const image = node("img", "custom-emoji");
  Object.assign(image, { alt: name, src: URL.createObjectURL(new Blob([bytes], { type: "image/png" })) });
  return [name, image];
}));
const appendAnyEmoji = appendEmojiValue;
appendEmojiValue = (parent, emoji, ...rest) => {
  if (emoji?.id && Object.hasOwn(ourPictures, emoji.name)) parent.append(ourPictures[emoji.name].cloneNode());
  else appendAnyEmoji(parent, emoji, ...rest);
};
