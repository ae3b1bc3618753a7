// Everything that the page says, as [Chinese, English]. {0} and {1} stand for values.

const STRINGS = {
  title: ["作文润色", "Polish"],
  otherLanguage: ["English", "中文"],
  essayView: ["整篇作文", "Essay"],
  sentenceView: ["单个句子", "Sentence"],
  essayLead: [
    "只添修饰语，不改动原文一个字。",
    "Adds modifiers, and changes nothing that you wrote.",
  ],
  sentenceLead: [
    "结合上下文，给一个句子添上修饰语。",
    "Adds modifiers that fit one sentence and its context.",
  ],
  promise: [
    "作文只在运行 polish 的电脑上处理，不保存，不外传。",
    "Essays stay on the computer that runs polish, and are not stored.",
  ],

  amount: ["润色程度", "Amount"],
  light: ["少量", "Light"],
  normal: ["适中", "Normal"],
  rich: ["丰富", "Rich"],
  lightHint: ["只给最有把握的建议", "Only the surest suggestions"],
  normalHint: ["给出多半值得保留的建议", "Suggestions that are likely to be kept"],
  richHint: ["能添的地方都给建议，请逐条挑选", "Something at every place, for you to review"],

  essay: ["作文", "Essay"],
  paste: [
    "在这里粘贴作文，或者拖入 .txt、.docx 文件。全班的作文可以一次拖入。",
    "Paste a Chinese essay here, or drop a .txt or .docx file. You can drop a whole class at once.",
  ],
  chooseFiles: ["选择文件", "Choose files"],
  addFiles: ["添加文件", "Add files"],
  dropHere: ["松开鼠标，开始润色", "Drop to polish"],
  example: ["试试例子", "Try an example"],
  polish: ["润色", "Polish"],
  busy: ["正在润色…", "Polishing…"],
  edit: ["修改原文", "Edit the text"],
  startOver: ["重新开始", "Start over"],
  loseChoices: [
    "你做的取舍还没有下载或复制，离开后会丢失。继续吗？",
    "Your choices have not been downloaded or copied, and will be lost. Go on?",
  ],
  summary: ["{0} 处建议，保留 {1} 处", "{1} of {0} kept"],
  count: ["保留 {1}/{0}", "{1}/{0} kept"],
  none: ["没有建议", "No suggestions"],
  noneHint: [
    "没有找到有把握的修饰语。把润色程度调到“丰富”，可以看到更多建议。",
    "No modifier fitted well enough. Set the amount to Rich to see more.",
  ],
  noPlace: [
    "没有可以添修饰语的地方。标题、引文、诗句和非中文的内容都保持原样。",
    "There is no place for a modifier. Titles, quotations, verse and other languages are left alone.",
  ],
  classCount: ["共 {0} 篇", "Essays: {0}"],
  failed: ["未能润色", "Failed"],
  retry: ["重试", "Try again"],

  suggestion: ["建议", "Suggestion"],
  position: ["第 {0} 处，共 {1} 处", "{0} of {1}"],
  previous: ["上一处", "Previous"],
  next: ["下一处", "Next"],
  close: ["关闭", "Close"],
  modifies: ["修饰“{0}”", "Modifies “{0}”"],
  keep: ["保留", "Keep"],
  drop: ["不要", "Drop"],
  dropped: ["已去掉", "dropped"],
  alternatives: ["换一个词", "Alternatives"],
  dictionary: ["词典里的“{0}”还可以是", "Other modifiers of “{0}” in the dictionary"],
  retrieved: ["词典里有的搭配", "Retrieved from the dictionary"],
  free: ["模型自选的词", "Chosen freely by the model"],
  sample: ["修饰语", "modifier"],
  howTo: ["点一下标出的词", "Select a marked word"],
  howToHint: [
    "可以保留、去掉或者换一个，还能看到它修饰的是哪个词。",
    "Keep it, drop it or pick another, and see which word it modifies.",
  ],
  keyMove: ["上一处、下一处", "previous, next"],

  copy: ["复制全文", "Copy"],
  copied: ["已复制", "Copied"],
  downloadText: ["下载文本", "Download text"],
  downloadWord: ["下载 Word", "Download Word"],
  trackedHint: [
    "添的词都是修订，可以在 Word 或 WPS 里接受或拒绝",
    "With tracked changes, to accept or reject in Word or WPS",
  ],
  downloadAll: ["全部下载（zip）", "Download all (zip)"],
  leftOut: ["有 {0} 个文件未能润色，不在压缩包里", "Files that failed and were left out: {0}"],
  pastedName: ["作文", "essay"],
  suffix: ["（润色）", " (polished)"],

  before: ["上一句", "Preceding"],
  source: ["原句", "Source"],
  after: ["下一句", "Following"],
  optional: ["可以不填", "Optional"],
  required: ["要润色的句子", "The sentence to polish"],
  polished: ["润色后", "Polished sentence"],
  phrases: ["从词典检索到的搭配", "Retrieved phrases"],
  noPhrases: ["词典里没有这句话用得上的搭配。", "The dictionary has nothing for this sentence."],

  emptyEssay: ["请先粘贴作文，或者选择文件。", "Paste an essay or choose a file first."],
  emptySentence: ["请先填写原句。", "Enter the source sentence first."],
  offline: [
    "连不上润色服务。请确认 polish serve 还在运行，然后重试。",
    "The server does not answer. Check that polish serve is still running, then try again.",
  ],
  tooLarge: [
    "内容太大，请分成几份，或者删去文件里的图片。",
    "This is too large. Split it, or remove the pictures from the file.",
  ],
  unreadable: [
    "读不了这个文件。请用 Word 或 WPS 把它另存为 .docx 或 .txt，再试一次。",
    "This file cannot be read. Save it as .docx or .txt and try again.",
  ],
  refused: ["没能完成，原因如下。", "That did not work, for this reason."],
};

const LANGUAGES = ["zh-CN", "en"];
const ATTRIBUTES = { label: "aria-label", placeholder: "placeholder", title: "title" };
let language = Math.max(LANGUAGES.indexOf(remembered()), 0);

// A browser that blocks storage throws; the choice then lasts as long as the page.
function remembered(value) {
  try {
    if (value) localStorage.setItem("language", value);
    return localStorage.getItem("language");
  } catch {
    return null;
  }
}

export function t(key, ...values) {
  return STRINGS[key][language].replace(/\{(\d)\}/g, (_, number) => values[number]);
}

export function switchLanguage() {
  language = 1 - language;
  remembered(LANGUAGES[language]);
}

/** Fill in every element that names a string in a data attribute. */
export function translate() {
  document.documentElement.lang = LANGUAGES[language];
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = t(node.dataset.text);
  }
  for (const [key, attribute] of Object.entries(ATTRIBUTES)) {
    for (const node of document.querySelectorAll(`[data-${key}]`)) {
      node.setAttribute(attribute, t(node.dataset[key]));
    }
  }
}
