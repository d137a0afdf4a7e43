// In a page's import map, a picture is a module whose default export is its text.
declare module "*.svg" {
  const markup: string;
  export default markup;
}
