// Clients that are made before the package is imported. Each keeps the `fetch` of that moment.
const { OpenAI } = require("openai");

const options = { apiKey: "the-users-own", maxRetries: 0 };
module.exports = {
  openai: new OpenAI({ ...options, baseURL: "https://api.openai.com/v1" }),
  gateway: new OpenAI({ ...options, baseURL: "https://llm.example.test/team/v1" }),
  mistral: new OpenAI({ ...options, baseURL: "https://api.mistral.ai/v1" }),
};
